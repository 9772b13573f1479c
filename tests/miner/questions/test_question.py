import random
from itertools import groupby

import numpy as np
import pytest

from miner.antecedents.window import Span, Window
from miner.detection.classify import find_phrases
from miner.formats.inputs import find_inputs
from miner.models import model_files
from miner.questions.edits import ADDED_WORDS, edits, in_full
from miner.questions.question import spell_out
from miner.questions.source import Source
from miner.syntax.inflection import form_of, lemma_of
from miner.syntax.sentences import ParsedToken
from miner.training.labels.running_labels import CONSTRUCTIONS
from miner.training.labels.running_text import read_labelled_windows


def marked(tokens, opening, closing):
    """Return the spans between two marks. The marks do not count as tokens."""
    inside, flags = False, []
    for token in tokens:
        inside = token == opening or (inside and token != closing)
        flags += [] if token in "[]{}" else [inside]
    runs = [list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag]
    return tuple(Span(0, run[0], run[-1] + 1) for run in runs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ The doorbells kept ringing ] . | Nobody knows why .", "why the doorbells kept ringing"),
        ("[ Her new job pays { well } ] , but she wo n't say how well .", "how well her new job pays"),
        ("[ The prize ] -- he wo n't say how much -- goes to Ohio .", "how much the prize is|how much the prize was"),
        ("[ Fares ] , he said , [ will rise ] . | When ?", "when fares will rise"),
        ("[ If it rains , we will stay ] . | Why ?", "why we will stay if it rains|why if it rains, we will stay"),
        ("[ The pump broke ] . | How come ?", "why the pump broke|how come the pump broke"),
        ("[ It is , uh , broken ] . | Why ?", "why it is broken"),
        ("[ I seem to , to miss them ] . | Why ?", "why I seem to miss them"),
        ("He said [ that the pump broke ] . | Why ?", "why the pump broke"),
        ("[ I can not stay ] . | Why ?", "why I cannot stay"),
        ("[ We 're gon na lose ] . | How ?", "how we're gonna lose"),
        # Noun phrases
        ("She has [ a brother who lives abroad ] . | Where ?", "where the brother lives abroad"),
        ("[ All men who met her loved her ] . | Why ?", "why all men who met her loved her"),
        ("We came to [ a small river ] . | Where ?", "where the small river was|where the small river is"),
        ("[ You ] . | Where ?", "where you are"),
        ("[ Me ] . | Where ?", "where I am"),
        ("[ Them ] . | Where ?", "where they are"),
        ("[ Me ] . | Why ?", "why it is me"),
        ("[ Those two ] . | Where ?", "where those two are"),
        ("[ Tom and Ann ] . | Where ?", "where Tom and Ann are"),
        ("[ Her car keys ] . | Where ?", "where her car keys are"),
        ("[ A box of nails and screws ] . | Where ?", "where the box of nails and screws is"),
        ("[ A black and white cat ] . | Where ?", "where the black and white cat is"),
        # Correlates
        ("[ { They } are late ] . | Who ?", "who is late"),
        ("[ { People } mock her ] . | Who ?", "who mocks her"),
        ("[ I lost my favourite { jeans } ] . | What jeans ?", "what jeans I lost"),
        ("[ The law kicks in { sometime next year } ] . | When ?", "when the law kicks in"),
        ("[ { They } put it there ] . | Who ?", "who put it there"),
        ("[ { Somebody } returned the painting ] . | I do n't know who .", "who returned the painting"),
        ("[ It will close { some shops } ] but did not say how many .", "how many shops it will close"),
        ("[ They hired { one of the clerks } ] . | I forget which .", "which of the clerks they hired"),
        (
            "[ The firm will pay { damages } ] . | How much ?",
            "how much in damages the firm will pay|how much the firm will pay",
        ),
        ("[ We met { a bunch of sailors in blue } ] . | How many ?", "how many sailors we met"),
        ("[ He bought { a car } ] . | What kind ?", "what kind of car he bought"),
        ("[ { He } 's such a bore ] . | Who ?", "who is such a bore"),
        ("[ He is a fraud of { some kind } ] . | What kind ?", "what kind he is a fraud of"),
        ("[ She 's invited { a few } people ] . | How many ?", "how many people she's invited"),
        (
            "[ She got in through { somebody 's window } ] . | Whose ?",
            "whose window she got in through|through whose window she got in",
        ),
        ("[ { Some of us } will be moved ] . | Which of us ?", "which of us will be moved"),
        # Prepositions
        ("[ She went through { a door } ] . | Which one ?", "which one she went through|which door she went through"),
        ("[ She spoke to { someone } ] . | To whom ?", "to whom she spoke"),
        ("[ She danced with { someone } ] . | Who with ?", "who she danced with"),
        ("[ I want it ] . | What for ?", "what I want it for"),
        ("[ I want it ] . | What the hell for ?", "what I want it for"),
        ("[ She fought ] . | Who against ?", "who she fought against"),
        ("[ I am playing duets on Thursday ] . | Who with ?", "who I am playing duets with on Thursday"),
        ("[ The barley is being shipped tomorrow ] . | Where to ?", "where the barley is being shipped to tomorrow"),
        # Degrees
        ("[ She bought a { big } car ] . | Guess how big !", "how big a car she bought"),
        ("[ He has grown an { enormous } marrow ] . | How enormous ?", "how enormous a marrow he has grown"),
        ("[ It wo n't be { long } ] . | How long ?", "how long it will be"),
        ("[ We did n't lose { many lambs } ] . | How many ?", "how many lambs we lost"),
        ("[ I returned { their } drill ] . | Whose ?", "whose drill I returned"),
        ("[ Ask for a raise ] . | How big a raise ?", "how big a raise I should ask for"),
        ("[ I will be a bit late ] . | How late ?", "how late I will be"),
        ("[ I am { fairly } sure it was him ] . | How sure ?", "how sure I am it was him"),
        (
            "[ The engine is in { a bad } state ] . | How bad ?",
            "how bad a state the engine is in|in how bad a state the engine is",
        ),
        ("[ We 're { low } on fuel ] . | How low ?", "how low we are on fuel|how low on fuel we are"),
        (
            "[ He is { much } older than me ] . | How much older ?",
            "how much older than me he is|how much older he is than me",
        ),
        # Contrast and multiple sluices
        ("[ She invited { the porter } ] , but I do n't know who else .", "who else she invited"),
        ("[ { Norway } has signed it ] . | Which other countries ?", "which other countries have signed it"),
        ("[ { Somebody } sold a boat to someone ] . | I forget who to whom .", "who sold a boat to whom"),
        ("[ { Each picker } was assigned to a row ] . | I forget who to which .", "who was assigned to which row"),
        ("[ { Everybody } blames somebody for the split ] . | I forget who whom .", "who blames whom for the split"),
        ("[ { Every guest } brought something ] . | I forget who what .", "who brought what"),
        ("[ { The interns } will each speak on something ] . | I forget who on what .", "who will speak on what"),
        (
            "[ { Each brother } sailed to a different port ] . | I forget which brother to which port .",
            "which brother sailed to which port",
        ),
        # Why not
        ("I do n't think [ she is coming ] . | Why not ?", "why she is not coming"),
        ("[ Nor did he pay ] . | Why ?", "why he did not pay"),
        ("[ He refused to go ] . | Why not ?", "why he refused to go"),
        ("[ Is he coming ] ? | No doubt . | Why ?", "why he is coming"),
        ("We know that [ he left ] , if not why .", "why he left"),
        ("The government believed [ prices would rise ] . | Why ?", "why prices would rise"),
        ("[ { Some students } did n't pass ] . | How many ?", "how many students didn't pass"),
        ("[ Does it work ] ? | If not , why ?", "why it does not work"),
        ("[ I ca n't stay ] . | Why ever not ?", "why I can't stay"),
        ("[ The council did n't repair it ] . | Why not ?", "why the council didn't repair it"),
        ("[ We could leave ] . | Why not ?", "why we could not leave"),
        ("[ I 'll take the bus ] . | Why not ?", "why I should not take the bus"),
        ("[ She takes the bus ] . | I do n't see why not .", "why she does not take the bus"),
        ("[ It is worth it ] . | Why or why not ?", "why it is worth it|why it is or is not worth it"),
        ("[ He 's sold the farm ] . | I do n't see why not .", "why he has not sold the farm"),
        ("[ She 'd left ] . | Why not ?", "why she had not left"),
        ("[ I 'm going to sell it ] . | Why not ?", "why I should not sell it"),
        ("[ The tunnel will not reopen until { spring } ] . | When ?", "when the tunnel will reopen"),
        ("[ We are unable to take it ] . | Why not ?", "why we are unable to take it"),
        # Commands and verb phrases
        ("They expect [ profits to rise ] , but wo n't say by how much .", "by how much profits will rise"),
        ("He expected [ British rates to fall ] , but did not say when .", "when British rates would fall"),
        ("They had expected [ profits not to rise ] , but wo n't say why .", "why profits would not rise"),
        ("He was expecting [ costs to fall ] but did not say by how much .", "by how much costs would fall"),
        ("We expect [ them to sign ] , but do n't know when .", "when they will sign"),
        ("She told me [ to wait ] but did n't say where .", "where I should wait|where to wait"),
        ("She stood there , [ staring at the door ] . | Why ?", "why she was staring at the door"),
        ("We talked of [ selling it ] . | Why not ?", "why we should not sell it"),
        ("[ She has fought it ] in the only way she knew how .", "how to fight it"),
        ("[ She has fought it ] , and we all know how .", "how she has fought it"),
        ("[ She has fought it ] in the only way that she knew how .", "how to fight it"),
        ("[ She has fought it ] , and we all must know how .", "how she has fought it"),
        ("[ She has fought it ] , and the best doctors know how .", "how she has fought it"),
        ("[ She has fought it ] . | By the way , I know how .", "how she has fought it"),
        ("[ She has fought it ] . | Either way I know how .", "how she has fought it"),
        ("[ Do n't open it ] . | Why not ?", "why I should not open it"),
        ("[ Never pay cash ] . | Why ?", "why I should never pay cash"),
        ("[ Let 's go home ] . | Why ?", "why we should go home"),
        ("[ I have n't told her ] , because I do n't know how .", "how to tell her"),
        ("He wants [ to help ] but does n't know how .", "how to help"),
        ("She got up and [ left the room ] . | Why ?", "why she left the room"),
        ("They once [ wove sailcloth ] , in the only way they knew how .", "how to weave sailcloth"),
        (
            "The mayor has promised [ to mend the road ] but wo n't say when .",
            "when the mayor will mend the road|when he will mend the road|when it will mend the road",
        ),
        # Questions and their answers
        ("[ Did { anyone } answer ] ? | Yes . | Who ?", "who answered"),
        ("[ Do { they } sell it ] ? | Who ?", "who sells it"),
        ("Why [ 'd you sell it ] ? | Why ?", "why you sold it"),
        ("Did [ you sell it ] ? | When ?", "when you sold it"),
        ("Why 'd [ you sell it ] ? | Why ?", "why you sold it"),
        ("Nobody knows [ who is coming ] . | Or why ?", "why they are coming"),
        ("They wo n't say [ what was taken ] . | By whom ?", "by whom it was taken"),
        ("It is unclear [ which towns flooded ] . | When ?", "when those towns flooded"),
        ("[ Has the train left ] ? | Why ?", "why the train has left"),
        ("[ Did she sell it ] ? | Yes . | When ?", "when she sold it"),
        ("[ Does the old man live here ] ? | No . | Why ?", "why the old man does not live here"),
        ("[ Who wrote the note ] ? | Ada . | When ?", "when Ada wrote the note"),
        ("[ Who is going ] ? | You . | Why ?", "why you are going"),
        ("[ Who is n't going ] ? | Me . | Why ?", "why I am not going"),
        ("[ Who was late ] ? | Me . | Why ?", "why I was late"),
        ("[ Who was late ] ? | Tom and Ann . | Why ?", "why Tom and Ann were late"),
        ("[ Who wants it ] ? | The boys . | Why ?", "why the boys want it"),
        ("[ Who wants it ] ? | Him . | Why ?", "why he wants it"),
        ("[ Who wants it ] ? | One of the boys . | Why ?", "why one of the boys wants it"),
        ("[ Who 's got it ] ? | Us . | Why ?", "why we have got it"),
        ("[ Who ca n't come ] ? | Them . | Why ?", "why they can't come"),
        ("[ What did he lose ] ? | His hat . | Where ?", "where he lost his hat"),
        ("[ Where did he go ] ? | Paris . | When ?", "when he went to Paris"),
        ("[ When did she die ] ? | 1909 . | Where ?", "where she died in 1909"),
        ("[ When did she die ] ? | Friday . | Where ?", "where she died on Friday"),
        ("[ Did he ever meet anyone ] ? | Yes . | When ?", "when he met someone"),
        ("[ Where did he go ] ? | To Paris . | When ?", "when he went to Paris"),
        ("[ Did he not go ] ? | Why ?", "why he did not go"),
        ("[ Are the good days over ] ? | Of course not . | Why ?", "why the good days are not over"),
        ("[ Did you report it ] ? | I did not . | Why ?", "why you did not report it"),
        ("[ Did you report it ] ? | Not yet , sir . | Why not ?", "why you did not report it"),
        ("[ Did you report it ] ? | I do n't know . | Why ?", "why you reported it"),
        ("[ Did n't we buy { a map } ] ? | Which map ?", "which map we bought|which map we didn't buy"),
        ("[ What he did was wrong ] . | Why ?", "why what he did was wrong"),
    ],
)
def test_with_the_antecedent_in_brackets_and_the_correlate_in_braces(spacy_parser, text, expected):
    """Where the labels allow several questions, a bar separates them."""
    assert spelled(spacy_parser, text).text in expected.split("|")


def spelled(parser, text):
    parts = [part.split() for part in text.split("|")]
    sentences = list(parser.parse([[ParsedToken(token) for token in part if token not in "[]{}"] for part in parts]))
    phrases = find_phrases(sentences[-1].tokens, np.array([0, len(sentences[-1])]))
    window = Window.of(sentences, Span(len(sentences) - 1, *phrases[["start", "end"]][0].tolist()))
    source = Source(window, marked(parts[0], "[", "]"), next(iter(marked(parts[0], "{", "}")), None))
    return model_files.bundled("fast").speller.question(source, None)


@pytest.mark.parametrize(
    ("text", "mismatch"),
    [
        ("[ The pump broke ] . | Why ?", None),
        ("[ Did she sell it ] ? | When ?", None),
        ("[ Did he quit ] ? | When ?", None),
        ("[ The plugin conflicts with { another extension } ] . | Which ?", None),
        ("[ It does n't work ] . | Why not ?", None),
        ("[ Does it work ] ? | No . | Why ?", "polarity"),
        ("[ Let 's go ] . | Why not ?", "polarity"),
        ("[ Never pay cash ] . | Why ?", "modality"),
        ("[ She has fought it ] in the only way she knew how .", "tense"),
    ],
)
def test_the_mismatch(spacy_parser, text, mismatch):
    assert spelled(spacy_parser, text).mismatch == mismatch


def test_edits_are_the_kept_and_the_added_words():
    kept, added = edits("Why not", ["Do", "n't", "open", "the", "door"], "why I should not open the door")
    assert kept[2:] == [True, True, True] and not kept[0]
    assert {word for word, is_added in zip(ADDED_WORDS, added, strict=True) if is_added} == {"i", "should"}


@pytest.fixture(scope="module")
def sluices(spacy_parser):
    windows = read_labelled_windows(find_inputs(CONSTRUCTIONS[:1])[0], "spacy")
    return [sluice for sluice in windows if sluice.words]


CLOSED_LIST = {*ADDED_WORDS, *"shall an or one then way why some someone somebody something somewhere on".split()}
CLOSED_LIST |= set("my your our myself ourselves".split())


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_chosen_a_question_has_only_words_of_the_text_and_a_closed_list(sluices, seed):
    """The antecedent and the correlate are as labelled for the first seed, and any spans for the others."""
    rng = random.Random(seed)

    def span_within(n, start, end):
        first = rng.randrange(start, end)
        return Span(n, first, rng.randint(first + 1, end))

    def stems(text):
        return [{word, lemma_of(word, "VERB"), lemma_of(word, "NNS")} for word in in_full(text)]

    for sluice in sluices:
        window, pieces, correlate = sluice.window, sluice.pieces, sluice.correlate_span
        if seed:
            n = pieces[0].sentence
            pieces = (span_within(n, 0, len(window.sentences[n])),)
            correlate = rng.choice([None, span_within(*pieces[0])])
        question = spell_out(Source(window, pieces, correlate), lambda decision: rng.choice(decision.options).draft)
        text = " ".join(f"{s.spelled()} {s.string()} {' '.join(map(s.lemma, range(len(s))))}" for s in window.sentences)
        known = CLOSED_LIST.union(*stems(text), *stems("have is"), (form_of(word, "VBD") for word in in_full(text)))
        assert [forms for forms in stems(question.text) if not forms & known] == [], question.text


def test_whatever_is_chosen_why_keeps_the_polarity_of_a_statement(sluices):
    rng = random.Random(0)
    sources = [Source(sluice.window, sluice.pieces, sluice.correlate_span) for sluice in sluices]
    plain = [
        source for source in sources if len(source.remnant) == 1 and source.wh_name == "why" and not source.is_asked
    ]
    assert len(plain) > 50
    for source in plain:
        question = spell_out(source, lambda decision: rng.choice(decision.options).draft)
        antecedent = source.window.sentences[source.pieces[0].sentence].spelled(
            source.pieces[0].start, source.pieces[-1].end
        )
        if len(source.pieces) == 1:
            assert in_full(question.text).count("not") == in_full(antecedent).count("not"), question.text
