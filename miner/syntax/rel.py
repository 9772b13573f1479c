"""This module defines the relations of the common dependency scheme as bits, and the parsers' labels for each."""

SUBJECT, EXPLETIVE, OBJECT, OBLIQUE, CASE, MARK, AUXILIARY, COPULA = (1 << n for n in range(8))
CCOMP, XCOMP, ADVERBIAL_CLAUSE, RELATIVE_CLAUSE, NOUN_CLAUSE, CLAUSAL_SUBJECT = (1 << n for n in range(8, 14))
PARATAXIS, CONJUNCT, COORDINATOR, DETERMINER, MODIFIER, ADVERB, APPOSITION, OTHER = (1 << n for n in range(14, 22))
# These occur only where function words are heads, so `dependencies.normalize` removes them.
PREPOSITION, PREPOSITION_OBJECT, PREPOSITION_CLAUSE, PREDICATE = (1 << n for n in range(22, 26))

CLAUSAL = CCOMP | XCOMP | ADVERBIAL_CLAUSE | RELATIVE_CLAUSE | NOUN_CLAUSE | CLAUSAL_SUBJECT | PARATAXIS
ANY_SUBJECT = SUBJECT | EXPLETIVE | CLAUSAL_SUBJECT

# These are Stanford basic, Universal Dependencies and spaCy labels. An unlisted subtype ("nsubj:pass") is ignored.
# `parse` stores the first label of each entry.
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
