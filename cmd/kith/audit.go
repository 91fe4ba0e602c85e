package main

import (
	"github.com/spf13/cobra"
)

func (a *app) auditCommand() *cobra.Command {
	var table tableFlags
	cmd := &cobra.Command{
		Use:   "audit DATA... [-o OUT]",
		Short: "List the rows whose labels are likely wrong, worst first",
		Long: "List the rows whose labels are likely wrong, worst first. Fill in the output's new_label\n" +
			"column where you agree, and give it to update --relabel.",
		Example: `  kith audit reviews.csv
  kith audit reviews.csv -o suspects.xlsx
  kith update reviews.kith --relabel suspects.xlsx`,
		Args: needs("labelled DATA"),
		RunE: func(cmd *cobra.Command, data []string) error {
			runner, err := a.runner(nil, table.path)
			if err != nil {
				return err
			}
			out, err := a.output(table)
			if err != nil {
				return err
			}
			collectForBatch()
			findings, err := runner.Audit(cmd.Context(), a.source(data), a.config.Options)
			if err != nil {
				return err
			}
			if table == (tableFlags{}) {
				return a.report(findings)
			}
			a.progress.clear()
			if err := runner.WriteSuspects(out, findings.Suspects); err != nil {
				return err
			}
			if !table.isFile() {
				return a.writePage(findings)
			}
			return a.report(findings)
		},
	}
	cmd.Flags().StringVarP(&table.path, "output", "o", "", "write all the suspects to this `FILE`")
	a.formatFlag(cmd, &table)
	a.reportFlags(cmd)
	a.settings(cmd, learning()...)
	return cmd
}
