name: neighbour
version: "1.0.0"
description: A plugin with private things to say, for the recorder's tests.
