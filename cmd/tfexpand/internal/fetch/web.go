package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	svchost "github.com/hashicorp/terraform-svchost"
)

const (
	maxRetries   = 3
	maxRedirects = 10
	// maxPause bounds the wait before a retry, whatever the server asks for.
	maxPause = 10 * time.Second
	// maxRequestTime ends a download that trickles.
	maxRequestTime = 15 * time.Minute
)

// idleTimeout returns how long a server may be silent.
func idleTimeout() time.Duration {
	if seconds, err := strconv.ParseUint(os.Getenv("TF_REGISTRY_CLIENT_TIMEOUT"), 10, 16); err == nil && seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return 30 * time.Second
}

// web makes HTTPS requests.
type web struct {
	client      *retryablehttp.Client
	idleTimeout time.Duration
	// registries has the hosts that have been discovered.
	registries map[svchost.Hostname]registry
}

func newWeb() *web {
	w := &web{client: retryablehttp.NewClient(), idleTimeout: idleTimeout(), registries: map[svchost.Hostname]registry{}}
	c := w.client
	c.HTTPClient = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: w.dial}, CheckRedirect: checkRedirect, Timeout: maxRequestTime}
	c.Logger, c.ErrorHandler, c.RetryMax, c.RetryWaitMin, c.RetryWaitMax = nil, retryablehttp.PassthroughErrorHandler, maxRetries, 250*time.Millisecond, maxPause
	c.CheckRetry = func(_ context.Context, r *http.Response, err error) (bool, error) {
		return err == nil && (r.StatusCode == http.StatusTooManyRequests || r.StatusCode >= http.StatusInternalServerError), nil
	}
	c.Backoff = func(least, most time.Duration, attempt int, r *http.Response) time.Duration {
		return min(retryablehttp.DefaultBackoff(least, most, attempt, r), most)
	}
	return w
}

// checkRedirect keeps credentials for the very host and port that they are meant for. The referrer would show a signed URL.
func checkRedirect(next *http.Request, before []*http.Request) error {
	next.Header.Del("Referer")
	if next.URL.Host != before[0].URL.Host {
		next.Header.Del("Authorization")
	}
	switch {
	case next.URL.Scheme != "https":
		return errors.New("it redirects to an address that is not https")
	case len(before) > maxRedirects:
		return errors.New("it redirects too often")
	}
	return nil
}

func (w *web) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: w.idleTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return idleConn{conn, w.idleTimeout}, nil
}

// idleConn is a connection that fails once it has been silent for too long, at whatever step.
type idleConn struct {
	net.Conn
	idleTimeout time.Duration
}

func (c idleConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.idleTimeout)) // It fails only where the read will.
	return c.Conn.Read(p)
}

func (c idleConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.idleTimeout))
	return c.Conn.Write(p)
}

// statusError is an answer other than success.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answers %d %s", e.host, e.code, http.StatusText(e.code))
}

// get returns a successful response, which must be closed. The token may be empty.
func (w *web) get(ctx context.Context, u *url.URL, token string) (*http.Response, error) {
	if u.Scheme != "https" {
		return nil, fmt.Errorf("the address at %s is not https", u.Host)
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, w.failure(u, err)
	}
	request.Header.Set("User-Agent", "tfexpand")
	// Some servers label a .tar.gz as compressed in transit, and Go would then undo that.
	request.Header.Set("Accept-Encoding", "identity")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := w.client.Do(request)
	if err != nil {
		return nil, w.failure(u, err)
	}
	if response.StatusCode/100 != 2 {
		_ = response.Body.Close()
		return nil, statusError{response.Request.URL.Host, response.StatusCode}
	}
	return response, nil
}

// failure names only the host, since any other part of a URL that a registry gave may be a credential.
func (w *web) failure(u *url.URL, err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("%s was silent for %s. To wait longer, set TF_REGISTRY_CLIENT_TIMEOUT to a number of seconds", u.Host, w.idleTimeout)
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("the request to %s went wrong: %w", u.Host, err)
}
