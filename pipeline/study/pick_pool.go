package study

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"example.com/kith/encoder"
	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/parts"
)

// Pool is texts that someone labels one at a time. It is safe for concurrent use.
type Pool struct {
	texts   []string
	order   []int // the rows at random, without blanks and copies
	several bool

	mutex   sync.Mutex
	encoder *encoder.Encoder // nil until Encode has loaded it
	vectors [][]float32      // by row; nil until it is encoded
	encoded int              // so many of the first in order are
}

// Answer is the labels of a row of a Pool, from 0. With several labels a row there may be none.
type Answer struct {
	Row     int      `json:"row"`
	Labels  []string `json:"labels"`
	Skipped bool     `json:"skipped,omitempty"`
}

// NewPool keeps the texts. several allows any number of labels a row.
func NewPool(ctx context.Context, texts []string, several bool) (*Pool, error) {
	picker, err := NewPicker[int](nil, len(texts), 0)
	if err != nil {
		return nil, err
	}
	inputs := make([]pipeline.Input, len(texts))
	for row, text := range texts {
		inputs[row].Text = text
	}
	if err := picker.Offer(ctx, inputs, func(row int) int { return row }); err != nil {
		return nil, err
	}
	return &Pool{texts: texts, order: picker.Picked(), several: several, vectors: make([][]float32, len(texts))}, nil
}

// ToEncode counts the texts that Encode will do: enough to pick from, in some 300 MB.
func (p *Pool) ToEncode() int { return min(len(p.order), 200_000) }

// Encoded counts those that it has done.
func (p *Pool) Encoded() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.encoded
}

// Encode gives the texts their vectors, and leaves a core for the user. Learning goes on meanwhile, from those that have one.
func (p *Pool) Encode(ctx context.Context, name string) error {
	const batch = 128
	cores := max(runtime.GOMAXPROCS(0)-1, 1)
	e, err := encoder.Load(ctx, parts.EncoderName(name), encoder.LoadOptions{})
	if err != nil {
		return &pipeline.EncoderError{Err: err}
	}
	for rows := range slices.Chunk(p.order[:p.ToEncode()], cores*batch) {
		err := parallel.For(ctx, len(rows), batch, func(lo, hi int) { p.encode(e, rows[lo:hi]...) })
		if err != nil {
			return err
		}
		p.mutex.Lock()
		p.encoder = e
		p.encoded += len(rows)
		p.mutex.Unlock()
	}
	return nil
}

func (p *Pool) encode(e *encoder.Encoder, rows ...int) {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = p.texts[row]
	}
	width := e.Dimensions()
	vectors := make([]float32, len(rows)*width)
	e.Encode(texts, vectors)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, row := range rows {
		p.vectors[row] = vectors[i*width:][:width]
	}
}

// Input is a row's text, with its vector if it has one yet.
func (p *Pool) Input(row int) pipeline.Input {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return pipeline.Input{Text: p.texts[row], Vector: p.vectors[row]}
}

// input has a vector if, and only if, meaning is asked for. That needs Encoded to be above 0.
func (p *Pool) input(row int, meaning bool) pipeline.Input {
	if !meaning {
		return pipeline.Input{Text: p.texts[row]}
	}
	p.mutex.Lock()
	e, isEncoded := p.encoder, p.vectors[row] != nil
	p.mutex.Unlock()
	if !isEncoded {
		p.encode(e, row)
	}
	return p.Input(row)
}

// Examples are the rows that were not skipped, under their numbers from 1.
func (p *Pool) Examples(answers []Answer) []pipeline.Example { return p.examples(answers, false) }

func (p *Pool) examples(answers []Answer, meaning bool) (examples []pipeline.Example) {
	for _, a := range answers {
		if a.Skipped {
			continue
		}
		in := p.input(a.Row, meaning)
		e := pipeline.Example{Text: in.Text, Vector: in.Vector, Row: a.Row + 1}
		if p.several {
			e.Labels = append([]string{}, a.Labels...)
		} else {
			e.Label = a.Labels[0]
		}
		examples = append(examples, e)
	}
	return examples
}

// Classes lists the labels of some answers, in the order of their first use.
func Classes(answers []Answer) []string {
	var classes dataset.Numbering
	for _, a := range answers {
		for _, label := range a.Labels {
			classes.Number(label)
		}
	}
	return classes.Names
}

func answeredRows(answers []Answer) map[int]bool {
	rows := make(map[int]bool, len(answers))
	for _, a := range answers {
		rows[a.Row] = true
	}
	return rows
}

// sampled counts the first rows of the order that are all answered. They are a random sample
// of the pool, even though some of them were picked before their turn came.
func (p *Pool) sampled(answered map[int]bool) (count int) {
	for count < len(p.order) && answered[p.order[count]] {
		count++
	}
	return count
}
