"""The lists of English words that the rules consult."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Links between clauses
CONJUNCTIONS = word_set("and but or yet nor")
COORDINATORS = word_set("and but yet so")
CONCESSIVES = word_set("although though whereas")
TIME_LINKS = word_set("when after before while as upon on")
TIME_PREPOSITIONS = TIME_LINKS | word_set("during following since until soon shortly")
PLACE_PREPOSITIONS = word_set("in at from by between around near throughout over within towards")
DIRECTIONS = word_set("in out up down off away back along here there")
LEADING_ADVERBS = word_set("then hence instead now today afterwards sometimes maybe perhaps")
CONNECTING_ADVERBS = word_set(
    """however also then so thus therefore now today moreover furthermore nevertheless meanwhile indeed
    currently still yet additionally finally well actually unfortunately fortunately luckily
    anyway overall second first honestly personally just"""
)
# These tie a sentence in the past tense to the writer's own day.
OF_THIS_DAY = word_set(
    "our my your yesterday today tonight ago monday tuesday wednesday thursday friday saturday sunday"
)
ENDINGS = word_set("die death kill murder bury funeral late then resign retire quit sack dismiss")
PRESENT_ADVERBS = word_set("now currently today presently nowadays")
# Of "for example", "as a result" and the like.
CONNECTING_NOUNS = word_set("example instance result addition fact course response turn contrast end hand")
MOVES_ON = word_set("then later soon afterwards subsequently eventually finally since now still today")
GIVES_EXAMPLES = (
    ("such", "as"),
    ("including",),
    ("like",),
    ("for", "example"),
    ("for", "instance"),
    ("e.g.",),
)
ABBREVIATED_LINKS = word_set("i.e. e.g. cf. viz.")
NARROWS = word_set("especially particularly notably namely mainly mostly chiefly i.e.")

# Words whose scope a split must not cut
REPORTING_VERBS = word_set(
    """say tell think believe claim know feel hope suspect argue insist fear assume allege add state report
    write note explain warn suggest announce deny admit predict estimate maintain assert contend conclude
    declare confirm recall ask reply suppose guess"""
)
CLAIMING_VERBS = word_set("seem appear claim pretend pose purport rumoured rumored reputed")
HEARSAY = word_set("apparently allegedly supposedly reportedly presumably purportedly reputedly")
WISHING_VERBS = word_set("want need seek look search wish hope require fear dream imagine pretend suppose")
HEDGES = HEARSAY | word_set(
    """maybe perhaps hopefully probably possibly ideally otherwise sometimes usually often occasionally
    typically generally normally either neither only"""
)
NEGATIVES = word_set("not n't never no nor without hardly rarely seldom scarcely")
QUANTIFIERS = word_set(
    """no every any few each neither none nobody nothing everyone everybody everything anyone anybody
    anything"""
)

# Pronouns and what settles them
RELATIVE_PRONOUNS = word_set("who which whom whose")
AS_SUBJECT = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they", "i": "I"}
AS_OBJECT = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
AS_OWNER = {"I": "my", "you": "your", "he": "his", "she": "her", "it": "its", "we": "our", "they": "their"}
# A second "this" would be read as the sentence before it.
SAID_AGAIN = {"i": "I", "this": "it", "that": "it", "these": "they", "those": "they"}
SUBJECT_PRONOUNS = word_set("i you he she it we they this that these those")
THIRD_PERSON = word_set("he she it they his her its their him them")
GENDERED = word_set("he she his her")
PLURAL_PRONOUNS = word_set("they their these")
POINTS_BACK = THIRD_PERSON | word_set("these this then later also subsequently turn")
MALE = word_set("mr mr. sir lord king prince brother father son husband uncle nephew grandfather man boy")
FEMALE = word_set(
    """mrs mrs. ms ms. miss dame lady queen princess sister mother daughter wife aunt niece grandmother woman
    girl"""
)
COUNTS = word_set("many several few both each either neither")
# These pick a thing out, as "this" does, and so give way to it.
SELECTORS = word_set(
    """other only same own first second third last next many several various numerous few multiple much more
    most such some certain about around over nearly almost approximately least than up to dozen"""
)
FAMILY_NAMES_WRITTEN_FIRST = word_set(
    """li wang zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo lin mao deng jiang xi chiang kim
    lee park choi ban moon nguyen tran ho"""
)

# Noun phrases
PARTITIVES = word_set(
    """lot lots number couple group handful dozen hundred thousand million billion majority minority series
    pair set bunch range variety host plenty some many most all both several half rest total"""
)
PARTS_OF_A_WHOLE = word_set("majority minority rest series half")
KIND_NOUNS = word_set("kind sort type percentage proportion fraction percent %")
DEFINITE = word_set("the this that these those my your his her its our their")
# WordNet has neither pronouns nor most names.
PERSONAL_PRONOUNS = word_set(
    "i me you he him she her we us someone somebody anyone anybody everyone everybody nobody"
)

# Names
NAME_JOINERS = word_set(
    "of the and & for de del da di du van von der den la le al bin on upon in to a by at 's"
)
NAME_PARTICLES = word_set("& de des del della da dos di du van von der den la le al el bin ibn y")
LEADING_PARTICLES = NAME_PARTICLES - {"&", "y"} | word_set("das degli dei het ter zu af abu bint")
NAME_SUFFIXES = word_set("jr jr. sr sr. inc inc. ltd ltd. llc")

# Where a relative clause opens and ends
FIRST_OF_TWO_PREPOSITIONS = word_set("according due thanks because out prior next owing apart")
ASIDES = word_set("however therefore though too moreover indeed nevertheless say etc etc.")
ASKING = word_set(
    "ask know wonder decide determine tell see choose matter guess question sure idea clue doubt"
)
AFTER_WHICH = word_set("case point time event")
SETS_THE_SCENE = word_set(
    "after before during since despite following upon until without as according because"
)
SUBORDINATORS = word_set(
    "although though while whilst when because since if unless as after before once whereas until"
)
TAKES_MORE = word_set(
    "give send show tell ask offer lend hand put take bring describe regard name appoint turn invite urge"
)
COMMENTS = word_set(
    """good bad great nice fine okay ok alright funny odd weird strange lucky unfortunate fortunate annoying
    surprising unusual awkward embarrassing disappointing frustrating convenient handy helpful fun cool sad
    ironic understandable true unfair ridiculous uncomfortable awesome why how when because relief shame pity
    mistake surprise bonus plus"""
)
CONSEQUENCES = word_set(
    """mean cause lead result make allow help force prompt enable let explain suggest imply upset surprise
    annoy anger please worry shock"""
)

# Verbs, by what follows them
TAKES_BARE_CLAUSE = word_set("say think believe claim know feel hope suspect argue insist fear assume allege")
NAMING_VERBS = word_set(
    "call name rename dub consider title nickname term label deem elect appoint make find"
)
GIVING = word_set("give send lend offer show tell owe teach hand sell promise")
TAKES_INFINITIVE = word_set(
    """want try hope plan intend begin start continue refuse decide manage agree have go come like love need
    seek fail attempt promise wish choose help mean seem happen expect threaten vow learn keep"""
)
TAKES_NO_OBJECT = word_set("be go come arrive die live appear become remain happen occur seem")
STRANDED_PREPOSITIONS = word_set(
    "in on at to for from with of about by into onto upon under through against near after"
)
SAME_IN_THE_PAST = word_set(
    """beat bet broadcast burst cast cost cut fit forecast hit hurt let put quit read set shut split spread
    upset"""
)
STATES = word_set("be have own live know include contain consist belong lie stand mean seem like love")
UNREAL_MODALS = word_set("would might")
DEMANDING_MODALS = word_set("must should would can")

# For guessing a tag where there is no tagger
WORDS_BY_TAG = {
    "DT": "the a an this these those some no every any each another all both",
    "PRP": "i me you he him she it we us they them",
    "PRP$": "my your his her its our their",
    "IN": "of in on at by for from with about after before into over under near if as during",
    "TO": "to",
    "CC": "and but or",
    "WDT": "which that",
    "WP": "who whom whose",
    "WRB": "where when",
    "MD": "can could will would shall should may might must",
    "VBZ": "is has does",
    "VBP": "are am have do",
    "VBD": "was were had did said made took came went got gave saw met left found bought built wrote won",
    "RB": "not never also then now very",
    "POS": "'s ’s",
}

# Words whose capital shows that a sentence starts
SENTENCE_OPENERS = word_set(
    """The This That These Those He She It They We You I In But However There When His Her A An Its Their Our
    My Your Then Yet So If After Although Because While Since Some Many Most Both Each Nobody Everyone What
    Why How Later Meanwhile Please Thank Thanks Can Do Let And As With For"""
)

# Abbreviations, by whether a sentence can end with them
NEVER_FINAL = word_set(
    """mr mrs ms messrs dr prof rev fr hon gen col lt sgt capt cmdr adm maj gov sen rep pres mt ft vs v e.g
    i.e cf viz approx ca mme mlle msgr pvt cpl brig supt insp det atty amb assoc asst incl excl esp"""
)
BEFORE_NUMBER = word_set(
    """no nos vol vols fig figs pp p ch chap chaps sec secs sect sects para paras art arts op est eq eqs
    eqn ref refs tab app suppl ex exp pt col ser ver rm apt ste tel ext max avg
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
SOMETIMES_FINAL = word_set(
    """etc inc ltd co corp bros jr sr st ave rd blvd dept univ al ed eds esq lb lbs oz sq hr hrs min calif
    mass fla"""
)
