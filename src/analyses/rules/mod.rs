//! Boolean rules: finding them, judging them and applying them.

mod all_drugs;
mod apply;
mod blind;
mod combine;
mod cutoffs;
mod editor;
mod effects;
mod ingredients;
mod methods;
mod mutations;
mod pairwise;
mod performance;
mod prepare;
mod searching;
mod view;

use self::all_drugs::{AllDrugs, DescribeAllDrugs, SummariseDrug};
use self::apply::{ApplyRule, DescribeCalls, FindFrozenFeatures, Freeze};
use self::blind::{BlindSplit, BlindTest, DescribeBlindTest};
use self::combine::{Combine, DescribeRules};
use self::cutoffs::{ChooseCutoffs, DescribeCutoffs};
use self::editor::{DescribeRule, RuleEditor, RulePane, SuggestFeatures};
use self::mutations::{DescribeMutations, OptimiseMutations};
use self::pairwise::{ControlPairwiseFdr, CountPairs, DescribePairs, ListPairs, Pairwise};
use self::prepare::{AssembleLibrary, Binarise, ChooseCohort, DefineOutcome, FindAssayed};
use self::searching::{
    FindPartners, FitRules, MakePlan, MeasureKinship, MergeFolds, MergePermutations, Permute, RunFold, TradeOff,
};
use super::{Analysis, Entry};

task_list!(
    Rules: FindAssayed, ChooseCohort, Binarise, AssembleLibrary, DefineOutcome, MeasureKinship, MakePlan, FitRules,
    FindPartners, TradeOff, RunFold, MergeFolds, Permute, MergePermutations, DescribeRules, DescribeRule,
    SuggestFeatures, DescribeCutoffs, CountPairs, ControlPairwiseFdr, ListPairs, DescribePairs, DescribeMutations,
    BlindSplit, DescribeBlindTest, SummariseDrug, DescribeAllDrugs, Freeze, FindFrozenFeatures, DescribeCalls,
);

pub const COMBINE_COMMAND: &str = Combine::COMMAND;

pub(super) fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<Combine>(),
        Entry::of::<RuleEditor>(),
        Entry::of::<ChooseCutoffs>(),
        Entry::of::<Pairwise>(),
        Entry::of::<OptimiseMutations>(),
        Entry::of::<BlindTest>(),
        Entry::of::<AllDrugs>(),
        Entry::of::<ApplyRule>(),
        Entry::of::<RulePane>(),
    ]
}
