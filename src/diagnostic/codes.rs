//! The stable codes of errors and warnings. Each has an entry in `docs/messages/`.

use serde::Serialize;

/// How much a warning detracts from a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The numbers must not be reported as a finding.
    Grave,
    /// The numbers may mislead.
    Caution,
    /// The numbers are valid, but the reader needs this information.
    Note,
}

macro_rules! define_codes {
    ($name:ident { $($variant:ident = $text:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }
    };
    ($name:ident { $($variant:ident = $text:literal: $severity:ident,)+ }) => {
        define_codes! { $name { $($variant = $text,)+ } }

        impl $name {
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)+
                }
            }
        }
    };
}

define_codes! { ErrorCode {
    AmbiguousFile = "ambiguous_file",
    AmbiguousNumber = "ambiguous_number",
    ChangedLabel = "changed_label",
    Conflict = "conflict",
    ConstantVariable = "constant_variable",
    DamagedFile = "damaged_file",
    DamagedModel = "damaged_model",
    DuplicateColumn = "duplicate_column",
    EmptyData = "empty_data",
    Encoding = "encoding",
    FailedExpectation = "failed_expectation",
    Identifier = "identifier",
    InconsistentConstraints = "inconsistent_constraints",
    IndefiniteMatrix = "indefinite_matrix",
    InvalidCount = "invalid_count",
    InvalidMatrix = "invalid_matrix",
    InvalidName = "invalid_name",
    InvalidTable = "invalid_table",
    InvalidValue = "invalid_value",
    InvalidWeight = "invalid_weight",
    LabelledCodes = "labelled_codes",
    Limit = "limit",
    MissingKey = "missing_key",
    MissingTogether = "missing_together",
    ModelSyntax = "model_syntax",
    NeedsN = "needs_n",
    NeedsRows = "needs_rows",
    NewerFormat = "newer_format",
    NoColumns = "no_columns",
    NoCorrelation = "no_correlation",
    NoHeader = "no_header",
    NoMatch = "no_match",
    NoRows = "no_rows",
    NoScores = "no_scores",
    NoStructure = "no_structure",
    NotANumber = "not_a_number",
    NotComparable = "not_comparable",
    NotConverged = "not_converged",
    NothingToAnalyse = "nothing_to_analyse",
    OpenQuote = "open_quote",
    OutOfMemory = "out_of_memory",
    OutputTaken = "output_taken",
    OutsideScale = "outside_scale",
    PerfectAssociation = "perfect_association",
    PlanExists = "plan_exists",
    PlanFile = "plan_file",
    PlanSyntax = "plan_syntax",
    RaggedRow = "ragged_row",
    ResultsDiffer = "results_differ",
    SingularMatrix = "singular_matrix",
    SummaryRow = "summary_row",
    Template = "template",
    TooFewLevels = "too_few_levels",
    TooFewRows = "too_few_rows",
    TooFewValues = "too_few_values",
    TooFewVariables = "too_few_variables",
    TooManyLevels = "too_many_levels",
    UndeclaredCode = "undeclared_code",
    UnfilledTicks = "unfilled_ticks",
    Unidentified = "unidentified",
    UnknownAnalysis = "unknown_analysis",
    UnknownCode = "unknown_code",
    UnknownColumn = "unknown_column",
    UnknownFactor = "unknown_factor",
    UnknownFormat = "unknown_format",
    UnknownKey = "unknown_key",
    UnknownMarker = "unknown_marker",
    UnknownSheet = "unknown_sheet",
    UnknownStatistic = "unknown_statistic",
    UnknownValue = "unknown_value",
    UnknownWarning = "unknown_warning",
    UnlistedLevel = "unlisted_level",
    UnmatchableValue = "unmatchable_value",
    UnreadableColumn = "unreadable_column",
    UnreadableData = "unreadable_data",
    UnreadableModel = "unreadable_model",
    UnreadableResults = "unreadable_results",
    UnsavableModel = "unsavable_model",
    UnsuitableKind = "unsuitable_kind",
    UnusedAnswer = "unused_answer",
    UnusedKey = "unused_key",
    UnwritableOutput = "unwritable_output",
} }

define_codes! { WarningCode {
    GroupOrder = "group_order": Grave,
    Heywood = "heywood": Grave,
    ImproperSolution = "improper_solution": Grave,
    NoAssociation = "no_association": Grave,
    NoFactors = "no_factors": Grave,
    NotConverged = "not_converged": Grave,
    Uncorrelated = "uncorrelated": Grave,
    WeakStructure = "weak_structure": Grave,
    ActiveConstraint = "active_constraint": Caution,
    ArchEffect = "arch_effect": Caution,
    AxesNotKept = "axes_not_kept": Caution,
    BootstrapFailures = "bootstrap_failures": Caution,
    BootstrapInadmissible = "bootstrap_inadmissible": Caution,
    CappedFactors = "capped_factors": Caution,
    CeilingEffect = "ceiling_effect": Caution,
    CorrelatedPredictors = "correlated_predictors": Caution,
    DependentGroups = "dependent_groups": Caution,
    DominantVariable = "dominant_variable": Caution,
    EmptyCell = "empty_cell": Caution,
    ExploratoryInvariance = "exploratory_invariance": Caution,
    ExtremeCorrelation = "extreme_correlation": Caution,
    FailedExpectation = "failed_expectation": Caution,
    FewRows = "few_rows": Caution,
    FloorEffect = "floor_effect": Caution,
    GuessedEncoding = "guessed_encoding": Caution,
    InvarianceNotFitted = "invariance_not_fitted": Caution,
    LowKmo = "low_kmo": Caution,
    ManyIncompleteRows = "many_incomplete_rows": Caution,
    ManyRowsLost = "many_rows_lost": Caution,
    MarkersDisagree = "markers_disagree": Caution,
    MaybePercentages = "maybe_percentages": Caution,
    MissingAxis = "missing_axis": Caution,
    MoreMissing = "more_missing": Caution,
    NearDuplicate = "near_duplicate": Caution,
    NoIds = "no_ids": Caution,
    NoModel = "no_model": Caution,
    NoScaledTest = "no_scaled_test": Caution,
    NoScores = "no_scores": Caution,
    NotInvariant = "not_invariant": Caution,
    NotOpened = "not_opened": Caution,
    OutlyingValues = "outlying_values": Caution,
    OutputsKept = "outputs_kept": Caution,
    OutsideFittedRange = "outside_fitted_range": Caution,
    PoorFit = "poor_fit": Caution,
    PossibleMissingCode = "possible_missing_code": Caution,
    RareAxis = "rare_axis": Caution,
    RepeatedIds = "repeated_ids": Caution,
    RespondentLevelData = "respondent_level_data": Caution,
    ReversedTwice = "reversed_twice": Caution,
    RunningNumber = "running_number": Caution,
    SameRows = "same_rows": Caution,
    SaturatedModel = "saturated_model": Caution,
    SeveralAnswers = "several_answers": Caution,
    SimilarLevels = "similar_levels": Caution,
    SingularMatrix = "singular_matrix": Caution,
    SmallCluster = "small_cluster": Caution,
    SmallExpected = "small_expected": Caution,
    Smoothed = "smoothed": Caution,
    StepNotApplied = "step_not_applied": Caution,
    StraightLines = "straight_lines": Caution,
    SuspectMargin = "suspect_margin": Caution,
    TestResponses = "test_responses": Caution,
    ThinPair = "thin_pair": Caution,
    UnfilledTicks = "unfilled_ticks": Caution,
    UnmatchedLevel = "unmatched_level": Caution,
    UnmatchedValue = "unmatched_value": Caution,
    UnreversedItem = "unreversed_item": Caution,
    UnscoredRows = "unscored_rows": Caution,
    UnseenLevel = "unseen_level": Caution,
    UnstableFeedback = "unstable_feedback": Caution,
    UnstableItem = "unstable_item": Caution,
    WeakClusters = "weak_clusters": Caution,
    WeakFactor = "weak_factor": Caution,
    ConstantVariable = "constant_variable": Note,
    CrossLoading = "cross_loading": Note,
    EmptyLevel = "empty_level": Note,
    FewerAxes = "fewer_axes": Note,
    IncompleteRows = "incomplete_rows": Note,
    LeftOutOfModel = "left_out_of_model": Note,
    LocalOptima = "local_optima": Note,
    LowCommunality = "low_communality": Note,
    MapSkipped = "map_skipped": Note,
    OrdinalItems = "ordinal_items": Note,
    PrintedMargin = "printed_margin": Note,
    RareLevel = "rare_level": Note,
    SingleItemFactor = "single_item_factor": Note,
    SmallGroup = "small_group": Note,
    SmallLevel = "small_level": Note,
    UnobservedPair = "unobserved_pair": Note,
    UnsettledClusters = "unsettled_clusters": Note,
} }

impl WarningCode {
    /// Returns `None` for a code that this version does not define.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.as_str() == text)
    }
}

// The public `code` fields of `Fault` and `Warning` are text.
impl PartialEq<ErrorCode> for &str {
    fn eq(&self, code: &ErrorCode) -> bool {
        *self == code.as_str()
    }
}

impl PartialEq<WarningCode> for String {
    fn eq(&self, code: &WarningCode) -> bool {
        self == code.as_str()
    }
}
