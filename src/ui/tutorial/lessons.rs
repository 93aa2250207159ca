//! The lessons' text. tests/screens/example.rs checks what their answers claim.

pub struct Lesson {
    pub tab: &'static str,
    pub title: &'static str,
    /// The analysis shown below it.
    pub command: &'static str,
    pub text: &'static [&'static str],
    pub steps: &'static [&'static str],
    pub question: &'static str,
    pub answer: &'static str,
}

pub static LESSONS: [Lesson; 6] = [
    Lesson {
        tab: "Gaps",
        title: "Why gaps matter",
        command: "complete",
        text: &[
            "These six lessons take about half an hour. They use a simulated screen of 600 cell lines and 100 drugs, so \
             the truth behind it is known. Every name in it is invented.",
            "No large screen tests every drug on every line. To compare lines across all drugs, the gaps must be filled \
             first: dropping each line that has a gap would leave almost none. Drugs that act alike predict one \
             another, and hiding measured values shows how well.",
        ],
        steps: &[
            "Press Run below, and find the map of the gaps. Do they fall at random, or in batches?",
            "In the table \"Accuracy over all drugs\", compare \"Pooled r\" with \"Pooled r of drug mean\".",
        ],
        question: "Filling each gap with the drug's mean uses nothing about the line. Why does it still correlate so well?",
        answer: "Drugs differ widely in potency, and a correlation pooled over drugs mostly rewards knowing that. Judge a \
                 method within each drug, or by its error against the drug mean. The gaps here fall in batches, as real \
                 ones do, so the score with blocks hidden is the one to trust. Markerlens uses imputed values only to \
                 estimate general sensitivity; by default it never tests them.",
    },
    Lesson {
        tab: "False markers",
        title: "How general sensitivity fakes a marker",
        command: "associate",
        text: &[
            "Some lines die from almost anything, perhaps because they grow fast or pump out little. A mutation that \
                 is common in such lines looks like a marker for nearly every drug. Markerlens estimates each line's \
                 general sensitivity from drugs unrelated to the one being tested, and tests again with that taken out.",
        ],
        steps: &[
            "Press Run, and type \"MORAD2 mutation\" in the search box of the Associations table.",
            "Compare \"Raw effect\" with \"Effect\", and \"Raw q\" with \"q\".",
            "Click the row for Tabrexel, and compare the first two charts that open.",
        ],
        question: "Would you pick patients for Tabrexel by their MORAD2 status?",
        answer: "No. MORAD2 mutants are more sensitive to almost all of the drugs, and once general sensitivity is taken \
                 out, little is left: the verdict is \"confounded\". The mutation marks frail lines, and says nothing \
                 about Tabrexel in particular. Search for KELVO1 to see a true marker: its effect on Velorinib survives.",
    },
    Lesson {
        tab: "Hidden markers",
        title: "What correction reveals",
        command: "associate",
        text: &[
            "Correction does not only remove hits. General sensitivity is also noise, and it can pull against a real \
                 effect until the two cancel. Taking it out then brings a marker to light.",
        ],
        steps: &[
            "Press Run, and look at \"Before and after correction: mutation\". Find the point far above the dashed line.",
            "Click it, and compare the measured response with the response relative to general sensitivity.",
        ],
        question: "Are TESIP3 mutants more sensitive to Quenastat than other lines?",
        answer: "Not in the dish: their measured response is about average. But they resist most other drugs, so an \
                 average response to Quenastat is far more than expected of them. A revealed marker points to a \
                 specific weakness. It does not promise that those lines respond more than others.",
    },
    Lesson {
        tab: "Tissue",
        title: "When a marker only names a tissue",
        command: "associate",
        text: &[
            "Mutations cluster by cancer type, and so do responses. If one tissue is sensitive to a drug for reasons \
                 of its own, any mutation common there looks like a marker, and correcting for general sensitivity \
                 does not help. So each hit is tested again among lines of the same tissue.",
        ],
        steps: &[
            "Press Run, search the table for \"Pelmatrex mutation\", and click DUNOF4.",
            "Find \"The effect under each model\". Then look up Pelmatrex in the search box of the left rail.",
        ],
        question: "DUNOF4 is a robust hit with a tiny q. Is it a marker?",
        answer: "No. Skin lines are sensitive to Pelmatrex, and most DUNOF4 mutants are skin lines. Among lines of one \
                 tissue the effect is gone, so the check reads \"explained by tissue\". When a mutation defines a cancer \
                 type, the data cannot separate the two, and the check says that instead.",
    },
    Lesson {
        tab: "Rules",
        title: "How a rule is built",
        command: "combine",
        text: &[
            "One gene seldom explains a response. A rule joins features: A ∪ B calls lines that have either, which \
                 finds more responders; A ∩ B calls those with both, and A − C drops those with C, which both cut false \
                 calls. The search tries millions of rules.",
        ],
        steps: &[
            "Choose the drug Oxarafen, and press Run.",
            "Follow the recommended rule term by term. Watch sensitivity and specificity as each term is added.",
        ],
        question: "Which term raises sensitivity, and which raises specificity?",
        answer: "The rule is (ARVEN5 ∪ BOLIX6) − CYRUD7. Either of the first two mutations alone finds about half of the \
                 responders, and their union nearly all. Lines that also carry CYRUD7 do not respond, so taking them \
                 away raises specificity. This is the rule that the simulation follows.",
    },
    Lesson {
        tab: "Overfitting",
        title: "Why a training score misleads",
        command: "combine",
        text: &[
            "Among millions of rules, some fit the responders by luck, and each added term fits a little more. The \
                 only fair score comes from lines that the search never saw. The only fair p-value compares a rule with \
                 the best that the same search finds in shuffled responses.",
        ],
        steps: &[
            "Choose the drug Velorinib, whose one true marker is the KELVO1 mutation, and press Run.",
            "Compare the training and the held-out accuracy as rules grow from one feature to five.",
        ],
        question: "The largest rules score best in training. Should you publish one?",
        answer: "Not on that score. It rises with every term, whether or not the term is real, while held-out accuracy \
                 lags behind. Report the smallest rule that the held-out samples support, with its held-out accuracy \
                 and its p for the whole search. Fisher's p ignores the search, and is tiny even for a lucky rule.",
    },
];
