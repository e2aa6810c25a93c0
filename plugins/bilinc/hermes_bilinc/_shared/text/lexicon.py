# Generated from shared/runtime/text/lexicon.py by `nox -s vendor`. Do not edit.
"""Data for ``terms``: words that carry no subject, and English forms that no stemmer can join."""

FUNCTION_WORDS = {
    "English": """a about above after again all also am an and any anything are aren as at be because been
        before being both but by can could couldn d did didn do does doesn doing don done down during each
        either else even ever for from get gets getting got had hadn has hasn have haven having he her here
        hers herself him himself his how i if in into is isn it its itself just let ll m many me might mine
        more most much must my myself no nor not now of off on only onto or other our ours out over please
        quite re really s shall she should shouldn so some something still such t than that the their theirs
        them then there these they this those though through to too up upon us ve very was wasn we were weren
        what when where whether which while who whom whose why will with would wouldn yet you your yours""",
    # A word that is also a subject in English ("son", "war", "die") is left out of the other languages.
    "German": """aber auch auf aus bei das dass dem der des diese ein eine einem einen einer es für haben
        habe hatte ich ihr im ist mein meine meinem meinen meiner mich mir nach nicht noch oder sich sie sind
        über und uns vom von wann waren warum welche welcher welches wer wie wir wird wo wurde zu zum zur""",
    "French": """au aux avec ce ces cette dans de du elle est et était il j je l la le les leur ma mes moi mon
        ne nous ou où pas pourquoi qu quand que quel quelle quelles quels qui quoi ses sont sur tu un une
        vous""",
    "Spanish, Portuguese and Italian": """che como cual cuando cuanto da das del della di donde dos el ella em
        en es esta este foi fue gli las lo los meu mi mia minha mio mis na nel onde os para por qual quale
        quando quanto quem quien se su sus uma una uno y yo""",
    "Dutch": "dat een het hoe ik mijn naar niet voor waar wanneer wat welke zijn",
    "Russian": """а бы был была были было в во вы где да для до его её если же за и из или их к как какая
        какие какой когда кто ли меня мне мое моего моей мои мой моя мы на не но о об он она они от по почему
        с сколько со то ты у что это я""",
}

IRREGULAR_FORMS = """
    become became|begin began begun|bite bitten|blow blew blown|break broke broken|bring brought|build built
    |buy bought|catch caught|child children|choose chose chosen|come came|deal dealt|dig dug|draw drew drawn
    |dream dreamt|drink drank drunk|drive drove driven|eat ate eaten|fall fell fallen|feed fed|feel felt
    |fight fought|find found|fly flew flown|foot feet|forget forgot forgotten|forgive forgave forgiven
    |freeze froze frozen|give gave given|go goes went gone|grow grew grown|hang hung|hear heard
    |hide hid hidden|hold held|keep kept|knife knives|know knew known|lead led|learn learnt|leave left
    |lend lent|lose lost
    |make made|man men|mean meant|meet met|mouse mice|pay paid|person people|ride rode ridden|ring rang rung
    |rise risen|run ran|say said|see saw seen|seek sought|sell sold|send sent|shake shook shaken|shoot shot
    |show shown|sing sang sung|sink sank sunk|sleep slept|speak spoke spoken|spend spent|stand stood
    |steal stole stolen|stick stuck|strike struck|swim swam swum|take took taken|teach taught|tear tore torn
    |tell told|think thought|throw threw thrown|tooth teeth|understand understood|wake woke woken
    |wear wore worn|wife wives|win won|withdraw withdrew withdrawn|woman women|write wrote written
"""
"""Each entry is a word, followed by its forms."""
