"""Parts of speech, as bits so that a rule can ask for several at once."""

NOUN, PLURAL, NAME, PRONOUN, POSSESSIVE, DETERMINER, NUMBER, ADJECTIVE, ADVERB = (1 << n for n in range(9))
PREPOSITION, TO, PARTICLE, CONJUNCTION, INTERJECTION, WH, OTHER = (1 << n for n in range(9, 16))
MODAL, TENSED, BASE, GERUND, PARTICIPLE = (1 << n for n in range(16, 21))
COMMA, STOP, QUESTION, COLON, DASH, HYPHEN, OPEN, CLOSE, QUOTE = (1 << n for n in range(21, 30))
EDGE = 1 << 30  # the place before the first token, or after the last

NOMINAL = NOUN | PLURAL | NAME
NOUN_PHRASE = NOMINAL | PRONOUN | POSSESSIVE | DETERMINER | NUMBER | ADJECTIVE  # what one may start with
FINITE = MODAL | TENSED
VERB = FINITE | BASE | GERUND | PARTICIPLE
PUNCTUATION = COMMA | STOP | QUESTION | COLON | DASH | HYPHEN | OPEN | CLOSE | QUOTE
FINAL = STOP | QUESTION | EDGE
BREAK = FINAL | COMMA | COLON | DASH | OPEN | CLOSE

# Punctuation is told from the word itself.
PENN = {
    NOUN: "NN FW ADD",
    PLURAL: "NNS",
    NAME: "NNP NNPS",
    PRONOUN: "PRP EX",
    POSSESSIVE: "PRP$ POS",
    DETERMINER: "DT PDT",
    NUMBER: "CD $ #",
    ADJECTIVE: "JJ JJR JJS AFX",
    ADVERB: "RB RBR RBS",
    PREPOSITION: "IN",
    TO: "TO",
    PARTICLE: "RP",
    CONJUNCTION: "CC",
    INTERJECTION: "UH",
    WH: "WDT WP WP$ WRB",
    MODAL: "MD",
    TENSED: "VBD VBP VBZ AUX AUXD AUXP AUXZ",
    BASE: "VB",
    GERUND: "VBG AUXG",
    PARTICIPLE: "VBN AUXN",
}
