package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// The exit codes.
const (
	exitOK          = 0
	exitError       = 1
	exitChanges     = 2
	exitInterrupted = 130
)

// grace is how long an interrupted run has to tidy up. Cutting it short is
// safe: the next run undoes a write that was half done.
const grace = time.Second

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(grace)
		fmt.Fprintln(os.Stderr, "Interrupted.")
		os.Exit(exitInterrupted)
	})
	c := newConsole()
	os.Exit(c.run(ctx, newRoot(c), os.Args[1:]))
}
