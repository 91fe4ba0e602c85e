package config

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

// decisive lists the flags that are set and that decide what model some files give.
func (c *Config) decisive() []*pflag.Flag {
	flags := c.flagsOf([]Group{Inputs, Labelled, Training, Modelling, Tuning, Abstaining, Reading})
	return slices.DeleteFunc(flags, func(flag *pflag.Flag) bool { return flag.Value.String() == flag.DefValue })
}

// Write writes, as YAML or as the path's extension asks, the settings that decide the model.
func (c *Config) Write(w io.Writer, path string) error {
	file := viper.New()
	switch kind := strings.ToLower(filepath.Ext(path)); kind {
	case ".toml", ".json":
		file.SetConfigType(kind[1:])
	default:
		file.SetConfigType("yaml")
	}
	for _, flag := range c.decisive() {
		file.Set(flag.Name, c.typed(flag))
	}
	if c.stopWords != "" {
		absolute, err := filepath.Abs(c.stopWords)
		if err != nil {
			return err
		}
		file.Set("stop-words", absolute)
	}
	return file.WriteConfigTo(w)
}

// typed gives a flag's value the type that it has in a file. The flag wrote the text, so it parses.
func (c *Config) typed(flag *pflag.Flag) (value any) {
	switch text := flag.Value.String(); flag.Value.Type() {
	case "int", "uint64":
		value, _ = strconv.ParseUint(text, 10, 64)
	case "float64":
		value, _ = strconv.ParseFloat(text, 64)
	case "bool":
		value = true
	case "intSlice":
		value = c.Options.Ks
	case "stringSlice", "stringArray":
		value = flag.Value.(pflag.SliceValue).GetSlice()
	default:
		value = text
	}
	return value
}

// Arguments gives the settings that decide the model as a command's arguments.
func (c *Config) Arguments() []string {
	var args []string
	for _, flag := range c.decisive() {
		name, text := "--"+flag.Name, flag.Value.String()
		switch flag.Value.Type() {
		case "bool":
			args = append(args, name)
		case "stringArray":
			for _, item := range flag.Value.(pflag.SliceValue).GetSlice() {
				args = append(args, name, item)
			}
		case "stringSlice", "intSlice":
			args = append(args, name, text[1:len(text)-1]) // in CSV form, between brackets
		default:
			args = append(args, name, text)
		}
	}
	return args
}
