import pytest

from scriptloom.engine.clauses.rewrite import doubts, refusals
from scriptloom.engine.clauses.rewrite.refusals import refusal
from tests.engine.clauses.marked import decided


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("{Students} <who cheat> fail.", refusals.RESTRICTIVE),
        ("{Students}, however, <who cheat> fail.", refusals.RESTRICTIVE),
        ("{Those}, <who cheat>, will fail.", refusals.RESTRICTIVE),
        ("No {student}, <who cheats>, will pass.", refusals.QUANTIFIED),
        ("Every {farmer}, <who owns a donkey>, feeds it.", refusals.QUANTIFIED),
        ("Ask any {doctor}, <who will agree>.", refusals.QUANTIFIED),
        ("Few {people}, <who live here>, vote.", refusals.QUANTIFIED),
        ("Very few {people}, <who live here>, vote.", refusals.QUANTIFIED),
        ("None of the {guests}, <who were tired>, stayed.", refusals.QUANTIFIED),
        ("He is the kind of {man}, <who never pays>.", refusals.KIND),
        ("The {percentage} of voters, <who stayed home>, rose.", refusals.KIND),
        ("She does not own a {car}, <which is red>.", refusals.NEGATED),
        ("Did {Ada}, <who lives in Leeds>, sing?", refusals.QUESTION),
        ('He said, "{Ada}, <who lives in Leeds>, sings."', refusals.QUOTATION),
        ("‘{Ada}, <who lives in Leeds>, sings,’ he said.", refusals.QUOTATION),
        ("If {Ada}, <who lives in Leeds>, sings, we will go.", refusals.CONDITION),
        ("We will go unless {Ada}, <who lives in Leeds>, sings.", refusals.CONDITION),
        ("Had {Ada}, <who lives in Leeds>, sung, we would have gone.", refusals.CONDITION),
        ("If it rains, we will buy a {tent}, <which costs little>.", refusals.CONDITION),
        ("A letter from {Ada}, <who lives in Leeds>.", refusals.NO_VERB),
        ("The man who came with {Ada}, <who lives in Leeds>.", refusals.NO_VERB),
        ("He had scars on his arms and {shoulders}, <which showed a hard life>.", doubts.LIST),
        ("She sells old {books}, <which is a trade>.", doubts.DISAGREES),
        ("We gave {Ada}, <who had helped us, a book>.", doubts.OVERRUNS),
        ("It was worn by the king {Alfred}, <which was later sold>.", doubts.PERSON),
        ("He married her at the {Guildhall}, <who was his cousin>.", doubts.PLACE),
        ("He met {Ada}, <who had a plan>, and he liked this.", refusals.POINTS),
        ("We met {Ada}, <who sings> in York.", refusals.UNCLOSED),
        ("He wants to buy a {house}, <which must have a garden>.", refusals.WISHED),
        ("She spoke to few of the {guests}, <who were busy>.", refusals.QUANTIFIED),
        ("When a {customer}, <who has paid>, complains, refund them.", refusals.CONDITION),
        ("Imagine a {world}, <which has no cars>.", refusals.CONDITION),
        ("Nine were held in the {riot}, <out of which four were charged>.", doubts.NOT_A_GROUP),
        ("Nine were held in the {riot}, <four of which were charged>.", doubts.NOT_A_GROUP),
        ("{She} was bitten by Bob, <who fled>.", doubts.FAR),
        ("It was a {fishery} for carp, a large fish, <which was served here>.", doubts.FAR),
        ("The roof fell on two {boys}, <who were badly hurt>, witnesses said.", doubts.ATTRIBUTED),
        ("They were stopped by {Bob}, <who took the cattle>, sacked the town and fled.", doubts.STRANDED),
        ("The beaches stay clean, <which attract many birds>.", doubts.DISAGREES),
        ("We saw a {marsh}, <which attract many birds>.", doubts.DISAGREES),
        ("Use a tool, such as a {saw}, <which is sharp>.", doubts.EXAMPLE),
        ("He runs a {shop}, <which sells tools>, such as saws.", doubts.LEFT_BEHIND),
        ("He runs a {shop}, <which sells tools>, especially saws.", doubts.LEFT_BEHIND),
        ("He meets {Ada}, <who hides his keys>, however he finds them.", doubts.RUNS_ON),
        ("They fly with {Ada}, <who is a pilot>, the engine fails.", doubts.RUNS_ON),
        ("He met {Ada}, <who poisoned him>, but he recovered.", doubts.OUT_OF_ORDER),
        ("He met {Ada}, <who poisoned him>; he recovered.", doubts.OUT_OF_ORDER),
        ("He met {Ada}, <who was a nurse>, and he recovered.", None),
        ("When we met {Ada}, <who sang well>, we left.", None),
        ("We saw towns such as {Leeds}, <which is large>.", None),
        ("We bought a {van}, <which cost little>.", None),
        ("She spoke to a few of the {guests}, <who were busy>.", None),
        ("A few {people}, <who live here>, vote.", None),
        ("If it rains, we will call {Ada}, <who has a car>.", None),
        ('{Ada}, <who lives in Leeds>, asked "Why?"', None),
        ("{Ada}, <who lives in Leeds>, sings.", None),
    ],
)
def test_a_split_that_would_change_the_meaning_is_refused(marked, reason):
    analysis, (decision,) = decided(marked)

    assert refusal(analysis, decision) == reason
