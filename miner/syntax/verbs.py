"""The forms of the verbs in the word lists, with those of dialect that novels have."""

_PARADIGMS = """
acknowledge acknowledges acknowledged acknowledging, add adds added adding, admit admits admitted admitting,
advise advises advised advising, agree agrees agreed agreeing, analyse analyses analysed analysing,
analyze analyzes analyzed analyzing, announce announces announced announcing, answer answers answered answering,
anticipate anticipates anticipated anticipating, appreciate appreciates appreciated appreciating,
argue argues argued arguing, articulate articulates articulated articulating,
ascertain ascertains ascertained ascertaining, ask asks asked asking, assert asserts asserted asserting,
assess assesses assessed assessing, believe believes believed believing, calculate calculates calculated calculating,
care cares cared caring, check checks checked checking, choose chooses chose chosen choosing,
claim claims claimed claiming, clarify clarifies clarified clarifying, comment comments commented commenting,
complain complains complained complaining, comprehend comprehends comprehended comprehending,
concede concedes conceded conceding, conceive conceives conceived conceiving, conclude concludes concluded concluding,
confess confesses confessed confessing, confirm confirms confirmed confirming,
consider considers considered considering, contemplate contemplates contemplated contemplating,
contend contends contended contending, continue continues continued continuing, count counts counted counting,
debate debates debated debating, decide decides decided deciding, decipher deciphers deciphered deciphering,
declare declares declared declaring, decline declines declined declining, deduce deduces deduced deducing,
define defines defined defining, demand demands demanded demanding,
demonstrate demonstrates demonstrated demonstrating, depend depends depended depending,
describe describes described describing, designate designates designated designating,
detail details detailed detailing, determine determines determined determining,
diagnose diagnoses diagnosed diagnosing, dictate dictates dictated dictating, differ differs differed differing,
disagree disagrees disagreed disagreeing, discern discerns discerned discerning,
disclose discloses disclosed disclosing, discover discovers discovered discovering,
discuss discusses discussed discussing, dispute disputes disputed disputing, divulge divulges divulged divulging,
elaborate elaborates elaborated elaborating, enquire enquires enquired enquiring,
envision envisions envisioned envisioning, establish establishes established establishing,
estimate estimates estimated estimating, examine examines examined examining, explain explains explained explaining,
explore explores explored exploring, fail fails failed failing, fathom fathoms fathomed fathoming,
figure figures figured figuring, find finds found finding, forecast forecasts forecasted forecasting,
foresee foresees foresaw foreseen foreseeing, forget forgets forgot forgotten forgetting, gauge gauges gauged gauging,
grasp grasps grasped grasping, guess guesses guessed guessing, hear hears heard hearing heared,
hint hints hinted hinting, identify identifies identified identifying, illustrate illustrates illustrated illustrating,
imagine imagines imagined imagining, indicate indicates indicated indicating, inform informs informed informing,
inquire inquires inquired inquiring, insist insists insisted insisting,
investigate investigates investigated investigating, joke jokes joked joking, judge judges judged judging,
justify justifies justified justifying, know knows knew known knowing knowed dunno,
learn learns learned learnt learning, maintain maintains maintained maintaining, matter matters mattered mattering,
measure measures measured measuring, mention mentions mentioned mentioning, mind minds minded minding,
muse muses mused musing, nail nails nailed nailing, name names named naming, neglect neglects neglected neglecting,
negotiate negotiates negotiated negotiating, note notes noted noting, notice notices noticed noticing,
observe observes observed observing, outline outlines outlined outlining, picture pictures pictured picturing,
pin pins pinned pinning, pinpoint pinpoints pinpointed pinpointing, point points pointed pointing,
ponder ponders pondered pondering, predict predicts predicted predicting, prove proves proved proving proven,
puzzle puzzles puzzled puzzling, quantify quantifies quantified quantifying, question questions questioned questioning,
realise realises realised realising, realize realizes realized realizing, recall recalls recalled recalling,
recognise recognises recognised recognising, recognize recognizes recognized recognizing,
recollect recollects recollected recollecting, refuse refuses refused refusing,
remember remembers remembered remembering, remind reminds reminded reminding, reply replies replied replying,
report reports reported reporting, research researches researched researching, resolve resolves resolved resolving,
respond responds responded responding, reveal reveals revealed revealing, say says said saying sayed,
see sees saw seen seeing, sense senses sensed sensing, settle settles settled settling, share shares shared sharing,
show shows showed shown showing, sort sorts sorted sorting, specify specifies specified specifying,
speculate speculates speculated speculating, spell spells spelled spelt spelling, state states stated stating,
stipulate stipulates stipulated stipulating, study studies studied studying, suggest suggests suggested suggesting,
suppose supposes supposed supposing, suspect suspects suspected suspecting, tally tallies tallied tallying,
teach teaches taught teaching, tell tells told telling, think thinks thought thinking, trace traces traced tracing,
track tracks tracked tracking, uncover uncovers uncovered uncovering, understand understands understood understanding,
verify verifies verified verifying, warn warns warned warning, wonder wonders wondered wondering,
work works worked working, worry worries worried worrying, write writes wrote written writing
"""
_FORMS = {paradigm.split()[0]: paradigm.split() for paradigm in _PARADIGMS.split(",")}
INFLECTIONS = frozenset(form for forms in _FORMS.values() for form in forms if form not in _FORMS)


def inflected(verbs: str) -> str:
    """Every form of each of the space-separated verbs."""
    if unlisted := set(verbs.split()) - set(_FORMS):
        raise LookupError(f"Add the forms of {min(unlisted)!r} to {__file__}.")
    return " ".join(form for verb in verbs.split() for form in _FORMS[verb])
