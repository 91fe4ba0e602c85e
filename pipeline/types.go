package pipeline

import (
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/decision"
	"example.com/kith/pipeline/internal/evaluation"
	"example.com/kith/pipeline/internal/model"
	"example.com/kith/pipeline/internal/selection"
	"example.com/kith/pipeline/internal/update"
)

// What goes in.
type (
	// Input is one thing to label: a Text, the Columns of a table's row, or both.
	Input = dataset.Input
	// Example is an Input with a Label, or any number of Labels, and, optionally, an ID, a Group and a Row number.
	Example = dataset.Example
	// RowError is an error in one example or input. Index is its place in the slice.
	RowError = dataset.RowError
)

// ErrNoUsableRow is in the error for examples that all lack a label or an input, or are dropped by the label map.
var ErrNoUsableRow = dataset.ErrNoUsableRow

// What classifying gives.
type (
	// Result is Predicted, Confidence and Status for one Input. It embeds Evidence, which is empty unless asked for.
	Result = model.Result
	// Evidence explains a Result by Votes, Neighbours and Terms.
	Evidence = model.Evidence
	// Neighbour is a training row near the input.
	Neighbour = model.Neighbour
	// Probability is the chance that an input has a Label.
	Probability = model.Probability
	// LabelEvidence is the reasons for one label, where rows have several.
	LabelEvidence = model.LabelEvidence
	// TermPull is how much a term or column spoke for the winning class, or against it.
	TermPull = model.TermPull
	// Status says whether an input got a label, and if not, why.
	Status = decision.Status
)

// The statuses.
const (
	OK      = decision.OK
	Unsure  = decision.Unsure  // the confidence is below the threshold
	Unknown = decision.Unknown // it shares no word or emoji with any training row
	Empty   = decision.Empty
)

// Statuses lists the statuses, OK first.
func Statuses() []Status { return decision.Statuses() }

// The accounts of training and evaluating. Their JSON is what the commands print.
type (
	// Intake accounts for the examples that were offered.
	Intake = dataset.Intake
	// Training is the account of how a model was made.
	Training = selection.Training
	// Tuning is the account of a search over settings.
	Tuning = selection.Tuning
	// Trial is a set of settings and its cross-validated score.
	Trial = selection.Trial
	// Promise is the precision Asked for and its Threshold, with the Precision and Coverage reached.
	Promise = model.Promise
	// Info describes a model.
	Info = model.Info
	// Evaluation is how well a model labelled rows whose labels are known.
	Evaluation = evaluation.Evaluation
	// Mistake is a wrong answer, with its nearest evidence.
	Mistake = evaluation.Mistake
	// Regions is the decision regions of a model of two numeric features, ready to draw.
	Regions = evaluation.Regions
	// Point is a row among Regions.
	Point = evaluation.Point
)

// What an update takes and gives.
type (
	// Changes lists what to Rename, Remove, Relabel and Add, which happen in that order.
	Changes = update.Changes
	// Ref names a training row: by ID if that is set, else by its Row number.
	Ref = update.Ref
	// Relabel gives the row of a Ref another Label, which may be a new class.
	Relabel = update.Relabel
	// Rename gives the class Old the name New, merging it with any that has that name.
	Rename = update.Rename
	// Applied is the account of one set of Changes.
	Applied = update.Applied
	// ChangeCounts counts the rows Added, Removed and Relabelled.
	ChangeCounts = model.ChangeCounts
)
