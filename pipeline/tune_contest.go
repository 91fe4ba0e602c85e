package pipeline

import (
	"errors"

	"example.com/kith/textproc"
)

// attempt scores settings. It may give up with errBehind against the rival, which is nil at first.
type attempt func(s Settings, rival *heldOut) (*heldOut, error)

// contest keeps the best of the settings tried. The earlier wins a tie.
type contest struct {
	try       attempt
	best      *heldOut
	tried     []Trial
	dismissed []Settings
	err       error
}

func (c *contest) enter(s Settings) {
	if c.err != nil {
		return
	}
	switch entry, err := c.try(s, c.best); {
	case errors.Is(err, errBehind):
		s.K, s.Vote, s.Power, s.Balance = 0, "", 0, nil // no vote would do
		c.dismissed = append(c.dismissed, s)
	case err != nil:
		c.err = err
	default:
		c.tried = append(c.tried, entry.Trial)
		if c.best == nil || entry.Score > c.best.Score {
			c.best = entry
		}
	}
}

// vary tries other values of one setting with the best of the rest so far.
func (c *contest) vary(values []float64, setting func(*Settings) *float64) {
	if c.err != nil {
		return
	}
	start := c.best.Settings
	for _, value := range values {
		if s := start; *setting(&s) != value {
			*setting(&s) = value
			c.enter(s)
		}
	}
}

func (c *contest) winner() (*heldOut, error) {
	if c.err != nil {
		return nil, c.err
	}
	c.best.candidates, c.best.dismissed = c.tried, c.dismissed
	return c.best, nil
}

// bestSpace tries each way to make vectors that the given settings leave open.
func (t *tuner) bestSpace(given Settings, try attempt) *contest {
	c := &contest{try: try}
	recipes := []textproc.Recipe{given.Recipe}
	if isAuto(given.Recipe) && t.data.rows.hasText() {
		recipes = t.data.autoRecipes(given.Model)
	}
	for _, recipe := range recipes {
		s := given
		s.Recipe = recipe
		for _, weighting := range weightingsToTry(s) {
			s.Weighting = weighting
			c.enter(t.data.complete(s))
		}
	}
	if t.data.rows.hasText() && t.data.rows.Table != nil && given.ColumnWeight == 0 {
		c.vary([]float64{0.01, 0.05, 0.4, 0.7, 0.95}, func(s *Settings) *float64 { return &s.ColumnWeight })
	}
	return c
}
