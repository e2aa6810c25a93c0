"use strict";

// Reading the cards, which are shares as BIP 93 (codex32) specifies them.
/* exported firstAndRest, judge, recover, tidied */

const ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const INDEXES = "acdefghjklmnpqrtuvwxyz023456789";
const LOOKALIKES = { o: "0", b: "8", i: "l", 1: "l" };
const GENERATORS = [
  0x19dc500ce73fde210n,
  0x1bfae00def77fe529n,
  0x1fbd920fffe7bee52n,
  0x1739640bdeee3fdadn,
  0x07729a039cfc75f5an,
];
const LENGTH = 48;

const valuesOf = (code) => [...code.slice(3)].map((character) => ALPHABET.indexOf(character));

/** An Arabic or a Russian keyboard has digits and letters of its own for what the card shows. */
function characters(typed) {
  return typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[авекмнорстух]/g, (letter) => "abekmhopctyx"["авекмнорстух".indexOf(letter)])
    .replace(/[^a-z0-9]/g, "");
}

/** The first code in a box, and any that follow it there. No code has a 1 but in its prefix. */
function firstAndRest(typed) {
  const all = characters(typed);
  const isWhole = passesChecksum(tidied(all.slice(0, LENGTH))) && tidied(all.slice(LENGTH)).startsWith("ms1");
  const at = isWhole ? LENGTH : all.indexOf("ms1", LENGTH - 8);
  return at < 0 ? [all, ""] : [all.slice(0, at), all.slice(at)];
}

function tidied(code) {
  const prefix = code.slice(0, 3).replace(/^m[s5][il1]/, "ms1");
  return prefix + code.slice(3).replace(/[obi1]/g, (character) => LOOKALIKES[character]);
}

function passesChecksum(code) {
  let residue = 0x23181b3n;
  for (const value of valuesOf(code)) {
    const overflow = residue >> 60n;
    residue = (BigInt.asUintN(60, residue) << 5n) | BigInt(value);
    GENERATORS.forEach((generator, bit) => {
      if ((overflow >> BigInt(bit)) & 1n) residue ^= generator;
    });
  }
  return code.length === LENGTH && code.startsWith("ms1") && residue === 0x10ce0795c2fd1e62an;
}

/** Where one wrong, missing, extra or swapped character would explain a failed checksum, or -1. */
function findSlip(code) {
  for (let at = 3; at <= code.length; at++) {
    const [before, rest] = [code.slice(0, at), code.slice(at)];
    const endings = [rest.slice(1), rest.charAt(1) + rest.charAt(0) + rest.slice(2)];
    for (const character of ALPHABET) endings.push(character + rest, character + rest.slice(1));
    if (endings.some((ending) => at + ending.length === LENGTH && passesChecksum(before + ending))) return at;
  }
  return -1;
}

/** Whether a typed code is "good", "bad" or "unfinished", and the name and values of the sentence that says why. */
function judge(code, earlierCodes, identifier) {
  if (!"ms1".startsWith(code.slice(0, 3))) return ["bad", "prefix"];
  if (!passesChecksum(code)) {
    const at = Math.abs(code.length - LENGTH) <= 1 ? findSlip(code) : -1;
    const place = { line: Math.floor(at / 16) + 1, group: (Math.floor(at / 4) % 4) + 1 };
    if (at >= 0 && at < Math.min(code.length, LENGTH)) return ["bad", "slip", place];
    if (code.length === LENGTH) return ["bad", "mistyped"];
    return [code.length < LENGTH ? "unfinished" : "bad", "length", { typed: code.length }];
  }
  if (code.slice(4, 8) !== identifier) return ["bad", "foreign"];
  if (earlierCodes.includes(code)) return ["bad", "repeated"];
  const number = INDEXES.indexOf(code[8]) + 1;
  return ["good", number ? "card" : "", { number }];
}

/** In GF(32), modulo x^5 + x^3 + 1. */
function times(left, right) {
  let product = 0;
  for (let bit = 4; bit >= 0; bit--) {
    product = (product << 1) ^ (product & 16 ? 0b101001 : 0) ^ ((right >> bit) & 1 ? left : 0);
  }
  return product;
}

const over = (dividend, divisor) =>
  [...ALPHABET].findIndex((_, quotient) => times(quotient, divisor) === dividend);

/** The 16 bytes that the cards share, by Lagrange's formula at the index "s". */
function recover(codes) {
  const shares = codes.map(valuesOf);
  const [points, wanted] = [shares.map((share) => share[5]), ALPHABET.indexOf("s")];
  const weights = points.map((point) =>
    points
      .filter((other) => other !== point)
      .map((other) => over(wanted ^ other, point ^ other))
      .reduce(times, 1),
  );
  let bits = "";
  for (let at = 6; at < 32; at++) {
    const value = shares.reduce((sum, share, which) => sum ^ times(weights[which], share[at]), 0);
    bits += value.toString(2).padStart(5, "0");
  }
  return Uint8Array.from(bits.match(/.{8}/g), (byte) => parseInt(byte, 2));
}
