//go:build !amd64 || purego

package textproc

func survey(text []byte, stretches []stretch) { surveyGeneric(text, stretches) }
