package source

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// userInfo also finds a password with a slash or a space in it, which makes the URL invalid, and so the subject of an error.
	userInfo = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\w*)://([^\s/"]*:[^\s"]*|[^\s/"]*|[^\s/"]*:[^\n/"]*)@`)
	})
	// withoutScheme finds a user and a password before a host and a path, where "https://" was left out.
	withoutScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.-]+:[^\s/":@]+@([\w-]+\.[\w.-]+/)`) })
	urlQuery      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:://|\.\w+[/:])[^\s"?]*\?[^\s"']+`) })
)

// Redact hides what may be a credential in each URL of a text: the user and password, and the values in the query.
func Redact(text string) string {
	if !strings.ContainsAny(text, "@?") {
		return text
	}
	text = userInfo().ReplaceAllStringFunc(text, func(match string) string {
		scheme, user, _ := strings.Cut(match, "://")
		if scheme == "ssh" && !strings.Contains(user, ":") {
			return match
		}
		return scheme + "://***@"
	})
	text = withoutScheme().ReplaceAllString(text, "***@$1")
	return urlQuery().ReplaceAllStringFunc(text, func(match string) string {
		place, query, _ := strings.Cut(match, "?")
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			switch name, _, hasValue := strings.Cut(pair, "="); {
			case !hasValue:
				pairs[i] = "***"
			case name != "ref" && name != "depth" && name != "archive" && name != "checksum":
				pairs[i] = name + "=***"
			}
		}
		return place + "?" + strings.Join(pairs, "&")
	})
}
