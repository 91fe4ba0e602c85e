package tune

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitRecoversTheWeightsThatMadeTheChoices(t *testing.T) {
	const cases, options = 20_000, 4
	random, want := rand.New(rand.NewPCG(1, 2)), []float64{1.5, -0.5}
	c := Choices{Options: options, Signals: make([][]float32, len(want))}
	shares := make([]float64, options)
	for i := range cases {
		for s := range want {
			for range options {
				c.Signals[s] = append(c.Signals[s], float32(random.NormFloat64()))
			}
		}
		c.Scores(want, i, shares)
		Softmax(shares)
		right := int32(0)
		for u := random.Float64() - shares[0]; u > 0 && right < options-1; u -= shares[right] {
			right++
		}
		c.Right = append(c.Right, right)
	}
	for s, got := range c.Fit([]float64{0, 0}, 1) {
		if math.Abs(got-want[s]) > 0.05 {
			t.Errorf("weight %d is %.3f, want %g", s, got, want[s])
		}
	}
}

func TestCalibrationCorrectsAnOverconfidentVote(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	chance := func(share float64) float64 { return 0.5 + 0.6*(share-0.5) }
	var signs []Signs
	var correct []bool
	for range 20_000 {
		share := 0.5 + random.Float64()/2
		signs = append(signs, Signs{share, 1 - share, 0.3 + random.Float64()/2, 1, 10})
		correct = append(correct, random.Float64() < chance(share))
	}
	c := Calibrate(signs, correct)
	for _, share := range []float64{0.55, 0.7, 0.95} {
		if got := c.Confidence(Signs{share, 1 - share, 0.5, 1, 10}); math.Abs(got-chance(share)) > 0.02 {
			t.Errorf("share %g: confidence %.3f, want %.3f", share, got, chance(share))
		}
	}
	if got := c.Typicality(Signs{1, 0, 0.425, 1, 10}); math.Abs(got-0.25) > 0.04 {
		t.Errorf("the first quartile has typicality %.3f", got)
	}
	if got := c.Confidence(Signs{1, 0, 0.05, 1, 10}); got > 0.2 {
		t.Errorf("an unfamiliar text has confidence %.3f", got)
	}
}

func TestCalibrationOfFewOrPerfectAnswersStaysModest(t *testing.T) {
	unanimous := Signs{1, 0, 0.5, 1, 10}
	for _, c := range []*Calibration{Calibrate(nil, nil), Calibrate([]Signs{unanimous, unanimous}, []bool{true, true})} {
		if got := c.Confidence(unanimous); !(got > 0.5 && got < 0.995) {
			t.Errorf("confidence %v", got)
		}
	}
}
