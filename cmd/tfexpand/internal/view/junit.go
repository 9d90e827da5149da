package view

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a run as XML. An error that belongs to no test is a failed case of its own, so that a failed run never looks green.
func JUnit(t Tests) []byte {
	shown := lists.Set(lists.FlatMap(t.Cases, func(c TestCase) []Problem { return c.Problems }))
	cases := t.Cases
	if others := lists.Filter(t.Problems, func(p Problem) bool { return p.IsError() && !shown[p] }); len(others) > 0 {
		cases = append(slices.Clip(cases), TestCase{Kind: "platform", title: "the platform and its tests", Problems: others})
	}
	suite := junitSuite{junitCounts{Name: "tfexpand", Tests: len(cases)}, nil}
	for _, c := range cases {
		var text strings.Builder
		s := &Stream{W: &text}
		WriteProblems(s, c.Problems)
		TestDetails(s, c)
		one := junitCase{Name: c.title, Class: "tfexpand." + c.Kind, File: c.File, Seconds: fmt.Sprintf("%.3f", c.took.Seconds()), Output: text.String()}
		if !c.Passed {
			one.Failure, one.Output = &junitFailure{lists.Find(c.Problems, Problem.IsError).Summary, one.Output}, ""
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, one)
	}
	text, _ := xml.MarshalIndent(struct { // These types always encode.
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return slices.Concat([]byte(xml.Header), text, []byte("\n"))
}
