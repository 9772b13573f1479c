"""Relations of the common dependency scheme, as bits, and the parsers' labels for each."""

SUBJECT, EXPLETIVE, OBJECT, OBLIQUE, CASE, MARK, AUXILIARY, COPULA = (1 << n for n in range(8))
CCOMP, XCOMP, ADVERBIAL_CLAUSE, RELATIVE_CLAUSE, NOUN_CLAUSE, CLAUSAL_SUBJECT, PARATAXIS = (
    1 << n for n in range(8, 15)
)
CONJUNCT, COORDINATOR, DETERMINER, MODIFIER, ADVERB, APPOSITION, OTHER = (1 << n for n in range(15, 22))
# Function-word heads, which `dependencies.normalize` removes.
PREPOSITION, PREPOSITION_OBJECT, PREPOSITION_CLAUSE, PREDICATE = (1 << n for n in range(22, 26))

CLAUSAL = CCOMP | XCOMP | ADVERBIAL_CLAUSE | RELATIVE_CLAUSE | NOUN_CLAUSE | CLAUSAL_SUBJECT | PARATAXIS
ANY_SUBJECT = SUBJECT | EXPLETIVE | CLAUSAL_SUBJECT

# Stanford basic, Universal Dependencies and spaCy. Other subtypes ("nsubj:pass") go by the part before the colon.
LABELS = {
    SUBJECT: "nsubj nsubjpass",
    EXPLETIVE: "expl",
    OBJECT: "dobj obj iobj dative",
    OBLIQUE: "obl nmod tmod npadvmod",
    CASE: "case possessive",
    MARK: "mark complm",
    AUXILIARY: "aux auxpass",
    COPULA: "cop",
    CCOMP: "ccomp",
    XCOMP: "xcomp oprd",
    ADVERBIAL_CLAUSE: "advcl purpcl",
    RELATIVE_CLAUSE: "rcmod relcl acl:relcl advcl:relcl",
    NOUN_CLAUSE: "partmod infmod vmod acl",
    CLAUSAL_SUBJECT: "csubj csubjpass",
    PARATAXIS: "parataxis",
    CONJUNCT: "conj",
    COORDINATOR: "cc",
    DETERMINER: "det predet poss nmod:poss",
    MODIFIER: "amod nn compound num nummod number quantmod flat",
    ADVERB: "advmod neg prt compound:prt",
    APPOSITION: "appos abbrev",
    PREPOSITION: "prep agent",
    PREPOSITION_OBJECT: "pobj",
    PREPOSITION_CLAUSE: "pcomp",
    PREDICATE: "attr acomp",
}
