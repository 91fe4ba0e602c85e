package report

import (
	"path/filepath"
	"strings"

	"example.com/kith/pipeline"
)

// introduce follows the lead with a sentence on how the model works, and puts the settings below it.
func (d *document) introduce(s pipeline.Settings) {
	method := "the method " + string(s.Model)
	switch s.Model {
	case pipeline.KNN:
		method = "a vote of the " + count(s.K) + " labelled rows most like it"
		if s.K == 1 {
			method = "the labelled row most like it"
		}
	case pipeline.Bayes:
		method = "Naive Bayes"
	case pipeline.SVM:
		method = "a linear support vector machine"
	case pipeline.Blend:
		method = "a blend of its nearest neighbours' vote and linear models"
	}
	d.Lead = strings.TrimSpace(d.Lead + " The model labels a row by " + method + ".")
	d.Settings = "Settings: " + describe(s)
}

// describe gives settings in a line.
func describe(s pipeline.Settings) string {
	if strings.EqualFold(s.Encoder, "none") {
		s.Encoder = ""
	}
	s.Encoder = ShortEncoder(s.Encoder)
	return s.String()
}

// ShortEncoder shortens the path of an encoder's folder to its name. A hub's OWNER/NAME stays.
func ShortEncoder(encoder string) string {
	if filepath.IsAbs(encoder) || strings.HasPrefix(encoder, ".") || strings.Contains(encoder, `\`) || strings.Count(encoder, "/") > 1 {
		return FileName(encoder)
	}
	return encoder
}
