import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.clauses.rewrite.refusals import refusal
from scriptloom.engine.clauses.rewrite.sentences import rewrite
from scriptloom.engine.clauses.values import Decision
from tests.engine.clauses.marked import analysis_of, decided


def table(text):
    return [tuple(row.strip().split("\n")) for row in text.strip().split("\n\n")]


def rewritten(marked, **neighbours):
    return rewrite(*decided(marked, **neighbours)).text


MENTIONS = """
She bought an old red {tractor}, <which needs paint>.
She bought an old red tractor. This old red tractor needs paint.

She sold the blue tractor and bought a red {tractor}, <which needs paint>.
She sold the blue tractor and bought a red tractor. This red tractor needs paint.

He teaches at a large high {school}, <which opened in May>.
He teaches at a large high school. This large high school opened in May.

We met the former {mayor}, <who was cheerful>.
We met the former mayor. The former mayor was cheerful.

We thanked the journalist Ada {Byrne}, <who had helped>.
We thanked the journalist Ada Byrne. Ada Byrne had helped.

She studied at the University of {Leeds}, <which is large>.
She studied at the University of Leeds. The University of Leeds is large.

We flew to Leeds, {England}, <which was cold>.
We flew to Leeds, England. Leeds was cold.

His {brother}, <whom we like>, is away.
His brother is away. We like his brother.

A {lot} of investors, <who feared a crash>, sold their shares.
A lot of investors sold their shares. These investors feared a crash.

I asked {one} of the guards, <who was asleep>.
I asked one of the guards. This guard was asleep.

Ada and {Bob}, <who live in Leeds>, sing.
Ada and Bob sing. Ada and Bob live in Leeds.

Ada Byrne is a Canadian {politician}, <who was elected in 2014>.
Ada Byrne is a Canadian politician. Ada Byrne was elected in 2014.

They asked Daniels, the new {officer}, <who refused>.
They asked Daniels, the new officer. Daniels refused.

They work for {citizens} living abroad, <who have no vote>.
They work for citizens living abroad. These citizens have no vote.

We took the Leeds and York railway {line}, <which is slow>.
We took the Leeds and York railway line. The Leeds and York railway line is slow.

{Bananas}, <which are yellow>, sell well.
Bananas sell well. Bananas are yellow.

They played a style called surf {rock}, <which came from the coast>.
They played a style called surf rock. Surf rock came from the coast.
"""

GRAMMAR = """
The {plan}, <which the board rejected>, was costly.
The plan was costly. The board rejected the plan.

The {house}, <which they had hoped to sell in May>, burned down.
The house burned down. They had hoped to sell the house in May.

The {ring}, <which he gave her>, was gold.
The ring was gold. He gave her the ring.

The {town}, <which I grew up in>, has changed.
The town has changed. I grew up in the town.

The {man}, <who she said was a spy>, vanished.
The man vanished. She said the man was a spy.

{Ada}, <whose dog barks>, lives next door.
Ada lives next door. Ada's dog barks.

{Ada}, <whose dog I fed>, lives next door.
Ada lives next door. I fed Ada's dog.

The {Joneses}, <whose garden is huge>, host the party.
The Joneses host the party. The Joneses' garden is huge.

The {farmers}, <whose crops failed>, left.
The farmers left. The farmers' crops failed.

We found the {barn}, <in which we slept>.
We found the barn. We slept in the barn.

We saw the {film}, <in which a man steals a car and drives it to Rome>.
We saw the film. In the film, a man steals a car and drives it to Rome.

The {firm}, <which in 1990 employed sixty people>, has closed.
The firm has closed. In 1990 the firm employed sixty people.

He owns ten {books}, <two of which are rare>.
He owns ten books. Two of these books are rare.

He owns ten {books}, <some of which I have read>.
He owns ten books. I have read some of these books.

She has three {sons}, <two of whom are doctors>.
She has three sons. Two of these sons are doctors.

The {house}, <the roof of which leaks>, is for sale.
The house is for sale. The roof of the house leaks.

He left early, <which upset us>.
He left early. This upset us.

He left early, <which I regret>.
He left early. I regret this.

We hired {Ada}, <who most recently taught in York>.
We hired Ada. Ada most recently taught in York.

He beat {Bob}, <after which he retired>.
He beat Bob. After this, he retired.

It may rain, <in which case we will stay home>.
It may rain. In that case, we will stay home.
"""

SEVERAL = """
{Ada}, <who lives in Leeds>, met {Bob}, <who plays the drums>.
Ada met Bob. Ada lives in Leeds. Bob plays the drums.

{Ada}, <who owns a {farm}, <which lies near York>>, sings.
Ada sings. Ada owns a farm. This farm lies near York.

{Ada}, <who lives in Leeds>, and <who chairs the board>, sings.
Ada sings. Ada lives in Leeds. Ada chairs the board.

{Ada}, <who lives in Leeds> and <who chairs the board>, sings.
Ada sings. Ada lives in Leeds. Ada chairs the board.

{Ada}, <who sings>, and {Bob}, <who dances>, came late.
Ada and Bob came late. Ada sings. Bob dances.
"""

PUNCTUATION = """
{Ada} (<who lives in Leeds>) sings.
Ada sings. Ada lives in Leeds.

{Ada}—<who lives in Leeds>—sings.
Ada sings. Ada lives in Leeds.

The {army}, <which was tired> - left the town.
The army left the town. The army was tired.

He wrote novels, such as {Emma}, <which sold well>, and many essays.
He wrote novels, such as Emma, and many essays. Emma sold well.

My brother, {Tom}, <who is a vet>, came too.
My brother, Tom, came too. Tom is a vet.

After meeting {Ada}, <who knew the way>, we set off.
After meeting Ada, we set off. Ada knew the way.

When we met {Ada}, <who knew the way>, we set off.
When we met Ada, we set off. Ada knew the way.

Sue calls, telling him that {Ada}, <who is ill>, has left.
Sue calls, telling him that Ada has left. Ada is ill.

In May, {Ada}, <who knew the way>, left.
In May, Ada left. Ada knew the way.

I met {Dan}, <who keeps bees>, at the market.
I met Dan at the market. Dan keeps bees.

I visited my {aunt}, <who lives in Rome>, last week.
I visited my aunt last week. My aunt lives in Rome.

We gave {Ada}, <who had helped us>, a book.
We gave Ada a book. Ada had helped us.

We hired {Ann}, <who had good references>, and she started in May.
We hired Ann, and she started in May. Ann had good references.

They recorded “Blue {Monday},” <which was a hit>.
They recorded “Blue Monday.” “Blue Monday” was a hit.

The {plan}, <which Ada called "a disaster,"> was dropped.
The plan was dropped. Ada called the plan "a disaster."

They dropped the {plan}, <which was “a disaster.”>
They dropped the plan. The plan was “a disaster.”

Dr. {Smith}, <who works at Acme Inc.>, moved to the U.S.
Dr. Smith moved to the U.S. Dr. Smith works at Acme Inc.

We met {Ada}, <who lives in the U.S.>
We met Ada. Ada lives in the U.S.

{Ada}, <who lives in Leeds>,[3] sings.[4]
Ada sings.[4] Ada lives in Leeds.[3]

I met **{Ada}**, <who runs [the shop](https://example.org/a)>.
I met **Ada**. **Ada** runs [the shop](https://example.org/a).

I met {Ada}, <who sings>!
I met Ada. Ada sings!

{Ada}, <who lives in Leeds>, sings
Ada sings. Ada lives in Leeds.

({Ada}, <who lives in Leeds>, sings.)
(Ada sings. Ada lives in Leeds.)
"""


@pytest.mark.parametrize(("marked", "expected"), table(MENTIONS))
def test_the_second_mention_is_short_definite_and_clear(marked, expected):
    assert rewritten(marked) == expected


@pytest.mark.parametrize(("marked", "expected"), table(GRAMMAR))
def test_the_antecedent_takes_the_pronouns_place(marked, expected):
    assert rewritten(marked) == expected


@pytest.mark.parametrize(("marked", "expected"), table(SEVERAL))
def test_each_of_several_clauses_becomes_a_sentence(marked, expected):
    assert rewritten(marked) == expected


@pytest.mark.parametrize(("marked", "expected"), table(PUNCTUATION))
def test_punctuation_comes_out_right(marked, expected):
    assert rewritten(marked) == expected


@pytest.mark.parametrize(
    ("marked", "following", "first"),
    [
        ("{Ada}, <who owns a farm>, bought a car.", "It was red.", "Ada owns a farm."),
        ("{Ada}, <who owns a farm>, bought a car.", "She is rich.", "Ada bought a car."),
        ("{Ada}, <whose sister is a vet>, bought a car.", "She is rich.", "Ada's sister is a vet."),
        ("A {man}, <who owns a farm>, bought a car.", "It was red.", "A man bought a car."),
        ("The nurse thanked my {aunt}, <who lives in Leeds>.", "She then left.", "My aunt lives in Leeds."),
        ("The nurse pushed my {aunt}, <who fell>.", "She then left.", "The nurse pushed my aunt."),
        ('{Ada}, <who chairs the board>, said: "We are done.', 'Go home."', "Ada chairs the board."),
        ('"We are done," said {Ada}, <who chairs the board>.', '"Go home."', "Ada chairs the board."),
    ],
)
def test_the_main_sentence_comes_first_unless_that_misleads(marked, following, first):
    assert rewrite(*decided(marked, following=following)).sentences[0] == first


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("{Ada}, <who sings>, and who dances, left.", "the clause is joined to one that stays"),
        ("{Ada}, <who sings (alto)>, and who dances, left.", "the clause is joined to one that stays"),
        ("{Ada}, who sings, and <who dances>, left.", "the clause is joined to words that stay"),
        ("{Sam}, <who is known as' Rabbit>,' left.", "the clause ends inside brackets or quotation marks"),
        ("{Ada}, <who sings (alto>, mostly), left.", "the clause ends inside brackets or quotation marks"),
        (
            "The {car}, <which she bought in May and sold in June>, was red.",
            "the place of the antecedent in the clause is unclear",
        ),
        (
            'A {man}, <who was tired>, said: "We are done.',
            "the new sentence would break up a quotation or a list",
        ),
    ],
)
def test_a_clause_that_cannot_stand_alone_stays_with_a_reason(marked, reason):
    analysis, (decision,) = decided(marked)

    result = rewrite(analysis, [decision])

    assert (result.text, result.failures) == (analysis.text, {decision.pronoun: reason})


@pytest.fixture(scope="module")
def tangled():
    return [
        analysis_of(
            'Ada (30), whose dog, which "barks," bit Bob — who fled — and of whom we spoke, left.[2]'
        ),
        analysis_of("Which of them, two of which I read, and who, if any, in which case, which"),
    ]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data())
def test_any_choice_of_words_gives_a_rewrite_or_a_reason(tangled, data):
    analysis = data.draw(st.sampled_from(tangled))
    spans = st.sampled_from([word.span for word in analysis.words])
    pronouns = st.sampled_from([word.span for word in analysis.words if word.lower.startswith("wh")]) | spans
    decisions = [
        Decision(pronoun, data.draw(st.none() | spans), (pronoun[0], data.draw(spans)[1]))
        for pronoun in data.draw(st.lists(pronouns, min_size=1, max_size=3, unique=True))
    ]

    result = rewrite(analysis, decisions)

    assert len(result.sentences) == 1 + len(decisions) - len(result.failures)
    for decision in decisions:
        refusal(analysis, decision)  # Reviewers see it for any choice, so it must not raise.


def test_a_clause_that_goes_first_names_its_antecedent_in_full():
    marked = "The young {doctor} from Leeds, <who treats my aunt>, retired."

    assert rewritten(marked, following="She was sixty.") == (
        "The young doctor from Leeds treats my aunt. The young doctor from Leeds retired."
    )
