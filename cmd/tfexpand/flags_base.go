package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/engine"
)

// openBase reads the revision that --base names. It is nil without the flag, and after an error.
func openBase(ctx context.Context, c *console, ref string) *engine.Base {
	if ref == "" {
		return nil
	}
	base, err := engine.OpenBase(ctx, ".", ref)
	if err != nil {
		c.fail("Cannot read the base", "--base names %s, but %s. Check the name and, in a shallow clone, fetch that revision first.", ref, err)
	}
	return base
}

// changedSince tells which folders have changed since the revision that --since names. It is nil without the flag, and after an error.
func changedSince(ctx context.Context, c *console, ref string) func(out string) bool {
	if ref == "" {
		return nil
	}
	if !c.json {
		c.fail("Invalid command line", "--since adds folders to the matrix, which only --json prints. To read what has changed, give --base.")
		return nil
	}
	changed, err := engine.ChangedSince(ctx, ".", ref)
	if err != nil {
		c.fail("Cannot read the history", "--since names %s, but %s. Check the name and, in a shallow clone, fetch that revision first.", ref, err)
	}
	return changed
}

// pullRequest is the one that a CI job runs for.
type pullRequest struct {
	// target is the branch that it would be merged into, as a developer's clone names it.
	// The refs are the names under which the job's checkout may have that, the most exact first.
	target string
	refs   []string
	// howToFetch says how a job gets the branch.
	howToFetch string
}

// currentPullRequest has no target outside such a job.
func currentPullRequest() pullRequest {
	if branch := os.Getenv("GITHUB_BASE_REF"); branch != "" && os.Getenv("GITHUB_ACTIONS") == "true" {
		refs := []string{"origin/" + branch, branch}
		// The job is for a merge commit, whose first parent is the branch. A runner that is used again may have an older origin/BRANCH.
		if merge := os.Getenv("GITHUB_SHA"); merge != "" && strings.HasSuffix(os.Getenv("GITHUB_REF"), "/merge") {
			refs = slices.Insert(refs, 0, merge+"^1")
		}
		return pullRequest{"origin/" + branch, refs, `Give actions/checkout "fetch-depth: 2".`}
	}
	// GitLab sets the first only where it builds a merge. Elsewhere the second is where the source branch began.
	refs := []string{os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA")}
	target := os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
	if target != "" {
		target = "origin/" + target
		refs = append(refs, target)
	}
	refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == "" })
	if len(refs) == 0 {
		return pullRequest{}
	}
	return pullRequest{cmp.Or(target, refs[0]), refs, `Give the job the variable GIT_DEPTH: "0".`}
}

// openTarget returns nil, and says so, if the checkout lacks the pull request's base.
func openTarget(ctx context.Context, c *console, pr pullRequest) *engine.Base {
	var why error
	for _, ref := range pr.refs {
		base, err := engine.OpenTarget(ctx, ".", pr.target, ref)
		if err == nil {
			return base
		}
		why = cmp.Or(why, err)
		if errors.Is(err, engine.ErrNoPullRequest) {
			why, pr.howToFetch = err, "Check out the pull request, and not its base."
			break
		}
	}
	c.warn("Not compared with the base", "This job is for a pull request into %s, but %s. So the plan shows only whether the committed files are up to date, "+
		"and not what the pull request changes or destroys. %s", pr.target, why, pr.howToFetch)
	return nil
}
