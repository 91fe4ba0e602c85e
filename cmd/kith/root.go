package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/kith/config"
	"example.com/kith/corpora"
	"example.com/kith/internal/job"
)

// version is set by the linker in a release.
var version string

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "kith",
		Short: "Label short texts by the labelled texts nearest to them",
		Long: "kith labels short texts, or the rows of a table, by the labelled ones nearest to them,\n" +
			"and shows which ones. DATA is any number of files or folders; - is standard input.",
		Example: `  kith demo
  kith train reviews.csv -o reviews.kith
  kith classify reviews.kith new.csv -o labelled.csv
  kith evaluate reviews.kith test.csv`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	config.Complete(a.config.Flags(config.Reading), "from", corpora.InputFormats())
	root.AddCommand(
		a.demoCommand(),
		a.trainCommand(),
		a.classifyCommand(),
		a.evaluateCommand(),
		a.tuneCommand(),
		a.compareCommand(),
		a.reduceCommand(),
		a.pickCommand(),
		a.auditCommand(),
		a.updateCommand(),
		a.exportCommand(),
		a.inspectCommand(),
		a.serveCommand(),
		a.answerCommand(),
	)
	for _, cmd := range root.Commands() {
		a.finish(cmd)
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// settings gives a command the flags of the groups. Before it runs, a.config
// holds their values, from the flags, the KITH_* variables and the file.
func (a *app) settings(cmd *cobra.Command, groups ...config.Group) {
	a.groups[cmd] = append(a.groups[cmd], groups...)
}

// learning is the groups of a command that fits models.
func learning() []config.Group {
	return []config.Group{config.Inputs, config.Labelled, config.Training, config.Modelling, config.Tuning, config.Reading}
}

// finish adds what every command has: its settings, their help and their completion.
func (a *app) finish(cmd *cobra.Command) {
	own := pflag.NewFlagSet("Flags", pflag.ContinueOnError)
	own.AddFlagSet(cmd.Flags())
	sets := []*pflag.FlagSet{own}
	groups := append(a.groups[cmd], config.General)
	for _, group := range config.Groups() {
		if slices.Contains(groups, group) {
			sets = append(sets, a.config.Flags(group))
			cmd.Flags().AddFlagSet(a.config.Flags(group))
		}
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if values := flag.Annotations[config.ValuesAnnotation]; values != nil {
			// It fails only for a flag that an earlier command shares, which then has it already.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := fmt.Fprint(cmd.OutOrStdout(), usage(cmd, sets))
		return err
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		a.started = true
		if a.json {
			a.progress.enabled = false
		}
		if err := refuseRepeats(cmd.Flags(), os.Args[1:]); err != nil {
			return err
		}
		err := a.config.Load(groups...)
		if err == nil && a.config.Threads > 0 {
			const mostThreads = 1024
			runtime.GOMAXPROCS(min(a.config.Threads, mostThreads))
		}
		return err
	}
}

// refuseRepeats reports a flag that holds one value and is given two, of which the parser would keep the last.
func refuseRepeats(flags *pflag.FlagSet, args []string) error {
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.AddFlagSet(flags)
	given := map[string]string{}
	return again.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_, isList := flag.Value.(pflag.SliceValue)
		first, isRepeat := given[flag.Name]
		if isRepeat && !isList && first != value {
			return job.Usagef(flag.Name, "--%s takes one value, but is given %q and %q", flag.Name, first, value)
		}
		given[flag.Name] = value
		return nil
	})
}

func usage(cmd *cobra.Command, sets []*pflag.FlagSet) string {
	const width = 110
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
	for _, set := range sets {
		if set.HasFlags() {
			fmt.Fprintf(&text, "\n%s:\n%s", set.Name(), set.FlagUsagesWrapped(width))
		}
	}
	return text.String()
}

// needs checks that a command has an argument.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

func needsOnlyModel() cobra.PositionalArgs {
	return cobra.MatchAll(needs("a MODEL"), cobra.MaximumNArgs(1))
}
