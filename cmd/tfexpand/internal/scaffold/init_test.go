package scaffold

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

func TestThePlatformCanBeCopiedAfterAKill(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tofutest.WriteFiles(t, dir, map[string]string{".tfexpand-staging/new0": "half"})
	tofutest.WantSaid(t, CopyPlatform(t.Context(), EmptyPlatform(), dir))
	if _, err := os.Stat(filepath.Join(dir, "registry.yaml")); err != nil {
		t.Error(err)
	}
	tofutest.WantSaid(t, CopyPlatform(t.Context(), EmptyPlatform(), dir), "not empty")
}
