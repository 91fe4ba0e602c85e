// Kith labels short texts by the labelled texts nearest to them, and shows which ones.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"example.com/kith/pipeline"
)

// Exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a := newApp()
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	a.progress.clear()
	_, isUsage := errors.AsType[*pipeline.OptionError](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		a.notice("interrupted")
		os.Exit(exitInterrupted)
	case !a.started:
		a.notice(err.Error() + "\nRun '" + cmd.CommandPath() + " --help' for usage.")
		os.Exit(exitUsage)
	case isUsage:
		a.notice(err.Error())
		os.Exit(exitUsage)
	default:
		a.notice(err.Error())
		os.Exit(exitFailure)
	}
}
