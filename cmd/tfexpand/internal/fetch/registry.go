package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/tfexpand/tfexpand/configs/source"
)

const (
	// maxAnswer bounds a registry's JSON. A list of versions may describe each of them.
	maxAnswer = 64 << 20
	// locationHeader says where a module's files are.
	locationHeader = "X-Terraform-Get"
)

// registry is a host that speaks the module registry protocol.
type registry struct {
	host  svchost.Hostname
	base  *url.URL
	token string
}

func (w *web) discover(ctx context.Context, host svchost.Hostname) (r registry, err error) {
	if r, done := w.registries[host]; done {
		return r, nil
	}
	settings, err := settingsFor(host)
	if err != nil {
		return r, err
	}
	r = registry{host: host, token: settings.token}
	services := struct {
		Modules string `json:"modules.v1"`
	}{settings.mirror}
	from := &url.URL{Scheme: "https", Host: host.String(), Path: "/.well-known/terraform.json"}
	if settings.mirror == "" {
		switch response, err := w.ask(ctx, r, from, &services); {
		case err == nil:
			// A relative address starts from where the redirects have led.
			from = response.Request.URL
		case !isNotFound(err):
			return r, err
		}
	}
	if services.Modules != "" {
		r.base, _ = from.Parse(services.Modules)
	}
	if r.base == nil {
		return r, fmt.Errorf("%s has no module registry", host.ForDisplay())
	}
	w.registries[host] = r
	return r, nil
}

// locate returns where a module's files are: those of a version, or else of the newest that the address allows.
func (w *web) locate(ctx context.Context, a source.Address, version string) (chosen string, at source.Address, err error) {
	r, err := w.discover(ctx, a.Module.Host)
	if err != nil {
		return "", at, err
	}
	module := r.base.JoinPath(a.Module.ForRegistryProtocol())
	if version == "" {
		if version, err = w.choose(ctx, r, module, a.Constraint); err != nil {
			return "", at, err
		}
	}
	var answer struct{ Location string }
	download := module.JoinPath(version, "download")
	response, err := w.ask(ctx, r, download, &answer)
	if isNotFound(err) {
		err = fmt.Errorf("the registry has no version %s of it", version)
	}
	if err != nil {
		return "", at, err
	}
	at, err = parseLocation(download, cmp.Or(answer.Location, response.Header.Get(locationHeader)))
	return version, at, err
}

func (w *web) choose(ctx context.Context, r registry, module *url.URL, constraint source.Constraint) (string, error) {
	var answer struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	switch _, err := w.ask(ctx, r, module.JoinPath("versions"), &answer); {
	case isNotFound(err) || err == nil && len(answer.Modules) == 0:
		return "", errors.New("the registry has no such module. If it is private, check the token for its host")
	case err != nil:
		return "", err
	}
	var versions []string
	for _, v := range answer.Modules[0].Versions {
		versions = append(versions, v.Version)
	}
	if chosen := constraint.Newest(versions); chosen != "" {
		return chosen, nil
	}
	return "", fmt.Errorf("no version fits. The newest release is %s, and a pre-release needs its exact version", cmp.Or(source.Constraint("").Newest(versions), "none"))
}

// ask decodes a registry's answer, unless that is empty. The response is closed.
func (w *web) ask(ctx context.Context, r registry, u *url.URL, answer any) (*http.Response, error) {
	response, err := w.get(ctx, u, r.token)
	if status, ok := errors.AsType[statusError](err); ok && (status.code == http.StatusUnauthorized || status.code == http.StatusForbidden) {
		err = fmt.Errorf(`%w. Put a valid token in %s, or run "terraform login %s"`, err, tokenVariable(r.host), r.host.ForDisplay())
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, w.failure(u, err)
	}
	if strings.TrimSpace(string(text)) != "" && json.Unmarshal(text, answer) != nil {
		return nil, fmt.Errorf("%s does not answer as a module registry does", u.Host)
	}
	return response, nil
}

func isNotFound(err error) bool {
	status, ok := errors.AsType[statusError](err)
	return ok && status.code == http.StatusNotFound
}

// follow asks an address that is no archive where the files are. Some registries give such an address.
func (w *web) follow(ctx context.Context, u url.URL) (source.Address, error) {
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&terraform-get=1", "&")
	response, err := w.get(ctx, &u, "")
	if err != nil {
		return source.Address{}, err
	}
	defer response.Body.Close()
	if response.Header.Get(locationHeader) == "" {
		return source.Address{}, fmt.Errorf("the address at %s is not that of an archive. For a repository, start it with git::. For an archive whose name does not show its format, add ?archive=zip or ?archive=tar.gz", u.Host)
	}
	return parseLocation(&u, response.Header.Get(locationHeader))
}

// parseLocation reads what a server gives as the place of a module's files.
func parseLocation(from *url.URL, location string) (source.Address, error) {
	if strings.HasPrefix(location, "/") || strings.HasPrefix(location, "./") || strings.HasPrefix(location, "../") {
		if absolute, err := from.Parse(location); err == nil {
			location = absolute.String()
		}
	}
	a, err := source.ParseAddress(location)
	switch {
	case location == "" || err == nil && a.Kind == source.Registry:
		return a, fmt.Errorf("%s does not say where the files are", from.Host)
	case err != nil:
		return a, fmt.Errorf("%s gives a location that cannot be used: %w", from.Host, err)
	}
	return a, nil
}
