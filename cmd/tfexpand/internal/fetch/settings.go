package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/tfexpand/tfexpand/configs/tffile"
)

const tokenPrefix = "TF_TOKEN_"

// tokenVariable returns the name of the variable for a host's token.
func tokenVariable(host svchost.Hostname) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace(host.String())
}

// hostSettings are what the user has told Terraform or OpenTofu about a registry's host.
type hostSettings struct {
	token string
	// mirror is the base URL that a host block gives in place of discovery.
	mirror string
}

// settingsFile is in the first version of HCL, or in its JSON.
type settingsFile struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Hosts       map[string]struct {
		Services map[string]any `hcl:"services"`
	} `hcl:"host"`
}

// settingsFor takes each setting from the first place that has it.
func settingsFor(host svchost.Hostname) (s hostSettings, err error) {
	take := func(setting *string, name string, value any) {
		named, err := svchost.ForComparison(svchost.ForDisplay(name))
		if text, ok := value.(string); ok && err == nil && named == host && *setting == "" {
			*setting = strings.TrimSpace(text)
		}
	}
	for _, pair := range os.Environ() {
		if name, token, _ := strings.Cut(pair, "="); strings.HasPrefix(name, tokenPrefix) {
			take(&s.token, strings.NewReplacer("__", "-", "_", ".").Replace(name[len(tokenPrefix):]), token)
		}
	}
	for _, name := range settingsFiles() {
		text, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var file settingsFile
		// The parser's errors may quote a token.
		if err != nil || hcl1.Unmarshal(tffile.Normalize(text), &file) != nil {
			return s, fmt.Errorf("%s, which may have a token for %s, cannot be read", name, host.ForDisplay())
		}
		for name, credentials := range file.Credentials {
			take(&s.token, name, credentials["token"])
		}
		for name, block := range file.Hosts {
			take(&s.mirror, name, block.Services["modules.v1"])
		}
	}
	return s, nil
}

// settingsFiles lists the files that "login" writes, and the two programs' own settings.
func settingsFiles() (files []string) {
	if named := os.Getenv("TF_CLI_CONFIG_FILE"); named != "" {
		return []string{named}
	}
	in := func(variable string, names ...string) {
		for _, name := range names {
			if dir := os.Getenv(variable); dir != "" {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	if runtime.GOOS == "windows" {
		in("APPDATA", "terraform.d/credentials.tfrc.json", "tofu.rc", "terraform.rc")
	} else {
		in("HOME", ".terraform.d/credentials.tfrc.json", ".tofurc", ".terraformrc")
		in("XDG_CONFIG_HOME", "opentofu/credentials.tfrc.json", "opentofu/tofurc")
	}
	return files
}
