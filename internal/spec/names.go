package spec

// The strategies that other packages know by name.
const (
	FastJev          = "fast-jev"
	Exec             = "exec"
	None             = "none"
	Recency          = "recency"
	InputsFirst      = "inputs-first"
	DropAll          = "drop-all"
	Mask             = "mask"
	Foresight        = "foresight"
	HostSummary      = "host-summary"
	ModelSummary     = "summary"
	SummaryRecent    = "summary+recent"
	SummaryForesight = "summary+foresight"
	RecentOnly       = "recent-only"
	// NoContext gives a reader nothing to read, to show what it gets right by guessing.
	NoContext = "no-context"
)

// These are the strategy that the hook is, and its control, as their labels have them.
const (
	WithExcerpts    = SummaryForesight + ":tokens=2400"
	ExcerptsControl = SummaryRecent + ":tokens=2400"
)

// SummaryLikeMask is the summary at the size of [Mask].
const SummaryLikeMask = SummaryRecent + ":like=" + Mask

// AtPrimaryBudget follows the name of a strategy to give it [PrimaryBudget].
const AtPrimaryBudget = ":budget=10%"

// The askers that other packages know by name. A recording is named by ReplayPrefix and its path.
const (
	DefaultAsker = "sim"
	OracleAsker  = "oracle"
	LiveAsker    = "live"
	ReplayPrefix = "replay:"
)

// PrimaryBudget is the budget at which strategies are compared when only one can be.
const PrimaryBudget = 0.1

// AllBudgets lists the budgets that `budget=all` stands for.
var AllBudgets = []float64{0.05, PrimaryBudget, 0.2, 0.4}
