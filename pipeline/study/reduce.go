package study

import (
	"example.com/kith/pipeline"
)

// Receipt is what a reduction saved and what it cost.
type Receipt struct {
	Method string `json:"method"`

	RowsBefore        int     `json:"rows_before"`
	RowsAfter         int     `json:"rows_after"`
	PostingsBefore    int     `json:"postings_before"`
	PostingsAfter     int     `json:"postings_after"`
	BytesBefore       int64   `json:"bytes_before"`
	BytesAfter        int64   `json:"bytes_after"`
	QueryMicrosBefore float64 `json:"query_micros_before"`
	QueryMicrosAfter  float64 `json:"query_micros_after"`
	F1Before          float64 `json:"f1_before"`
	F1After           float64 `json:"f1_after"`

	TestRows    int               `json:"test_rows"`
	HeldOut     bool              `json:"held_out"` // the test rows were held out of the data, not given
	Classes     []ClassLeft       `json:"classes"`
	LostClasses []string          `json:"lost_classes,omitempty"`
	Settings    pipeline.Settings `json:"settings"` // of the reduced model
	Notices     []string          `json:"notices,omitempty"`

	PlaneBefore *pipeline.Plane `json:"-"` // with two numeric features
	PlaneAfter  *pipeline.Plane `json:"-"`
	Model       *pipeline.Model `json:"-"`
}

// ClassLeft is what a reduction left of a class.
type ClassLeft struct {
	Label  string `json:"label"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}
