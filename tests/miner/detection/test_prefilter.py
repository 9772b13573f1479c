from miner.detection.prefilter import WH_WORD, may_be_sluice


def passes(text):
    text = text.lower()
    return any(may_be_sluice(text[: m.start()], m[0], text[m.end() :]) for m in WH_WORD.finditer(text))


def test_the_prefilter_passes_sluices_far_from_punctuation_and_stops_plain_clauses():
    assert passes("He would not say how many of the company's older plants in Ohio.")
    assert passes("It is hard to know how good because nobody in the league has tested them.")
    assert passes("Why is unclear.") and passes("“With whom?” she asked.") and passes("How much, he wouldn’t say.")
    assert not passes("The firm, which is based in Ohio, grew.")
    assert not passes("When prices rose, sales fell.")
    assert not passes("I know why she left.")
