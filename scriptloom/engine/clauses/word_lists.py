"""The lists of English words that the rules consult."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Links between clauses
COORDINATORS = word_set("and but yet so")
CONCESSIVES = word_set("although though whereas")
TIME_LINKS = word_set("when after before while as upon on")
LEADING_ADVERBS = word_set("then hence instead now today afterwards sometimes maybe perhaps")
CONNECTING_ADVERBS = word_set(
    """however also then so thus therefore now today moreover furthermore nevertheless meanwhile indeed
    currently still yet additionally finally well actually unfortunately fortunately luckily
    anyway overall second first honestly personally just"""
)

# Words whose scope a split must not cut
REPORTING_VERBS = word_set(
    """say tell think believe claim know feel hope suspect argue insist fear assume allege add state report
    write note explain warn suggest announce deny admit predict estimate maintain assert contend conclude
    declare confirm recall ask reply suppose guess"""
)
WISHING_VERBS = word_set("want need seek look search wish hope require fear dream imagine pretend suppose")
HEDGES = word_set(
    """maybe perhaps hopefully probably possibly apparently allegedly supposedly reportedly presumably ideally
    otherwise sometimes usually often occasionally typically generally normally either neither only"""
)
NEGATIVES = word_set("not n't never no nor without hardly rarely seldom scarcely")

# Pronouns and what settles them
SUBJECT_PRONOUNS = word_set("i you he she it we they this that these those")
THIRD_PERSON = word_set("he she it they his her its their him them")
MALE = word_set("mr mr. sir lord king prince brother father son husband uncle nephew grandfather man boy")
FEMALE = word_set(
    """mrs mrs. ms ms. miss dame lady queen princess sister mother daughter wife aunt niece grandmother woman
    girl"""
)
COUNTS = word_set("many several few both each either neither")
# These pick a thing out, as "this" does, and so give way to it.
SELECTORS = word_set(
    """other only same own first second third last next many several various numerous few multiple much more
    most such some certain about around over nearly almost approximately least than"""
)
FAMILY_NAMES_WRITTEN_FIRST = word_set(
    """li wang zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo lin mao deng jiang xi chiang kim
    lee park choi ban moon nguyen tran ho"""
)
QUANTIFIERS = word_set(
    """no every any few each neither none nobody nothing everyone everybody everything anyone anybody
    anything"""
)
