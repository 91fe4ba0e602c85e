package selection

import (
	"context"

	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/internal/parts"
	"example.com/kith/pipeline/internal/settings"
)

// search keeps the settings of most merit among those tried for one member. The earlier wins a tie.
type search struct {
	*Tuner
	grid       *classifier.Grid // nil unless the member is a Sweeper
	needsPrice bool
	price      price // set by the first settings tried
	best       *outOfFold
	tried      []Trial
	dismissed  []settings.Settings
}

// gridSearch tries a member's candidates, and then varies the best along each of its axes.
func (t *Tuner) gridSearch(ctx context.Context, given settings.Settings) (*outOfFold, error) {
	m := parts.Alone(given, t.Shape).Members[0]
	s := &search{Tuner: t, needsPrice: parts.Build(given, t.Shape).WeighsWork}
	if _, sweeps := m.Estimator.(classifier.Sweeper); sweeps {
		s.grid = t.fillGrid(m.Grid)
	}
	if err := s.tryAll(ctx, m.Candidates); err != nil {
		return nil, err
	}
	for _, axis := range m.Axes {
		if len(t.truth) < axis.FewestCases {
			continue
		}
		if err := s.tryAll(ctx, along(axis, s.best.Settings)); err != nil {
			return nil, err
		}
	}
	best := *s.best
	best.candidates, best.dismissed = s.tried, s.dismissed
	if best.sweep == nil {
		return &best, nil
	}
	return &best, t.rescore(ctx, &best)
}

func along(axis classifier.Axis, start settings.Settings) (others []settings.Settings) {
	for _, value := range axis.Values {
		other := start
		if *axis.Setting(&other) != value {
			*axis.Setting(&other) = value
			others = append(others, other)
		}
	}
	return others
}

func (s *search) tryAll(ctx context.Context, candidates []settings.Settings) error {
	if s.grid != nil {
		return s.race(ctx, candidates)
	}
	for _, candidate := range candidates {
		result, err := s.crossValidate(ctx, parts.Alone(candidate, s.Shape).Settings)
		if err != nil {
			return err
		}
		s.setPrice(result.Score)
		s.consider(result)
	}
	return nil
}

func (s *search) consider(result *outOfFold) {
	s.tried = append(s.tried, result.Trial)
	if s.best == nil || s.price.merit(result) > s.price.merit(s.best) {
		s.best = result
	}
}

func (s *search) setPrice(score float64) {
	if s.needsPrice {
		s.price, s.needsPrice = priceAt(score, len(s.truth)), false
	}
}

// WithVote gives s the k, vote, power and balance of other: what a Grid varies.
func WithVote(s, other settings.Settings) settings.Settings {
	s.K, s.Vote, s.Power, s.Balance = other.K, other.Vote, other.Power, other.Balance
	return s
}
