package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/remote"
)

// GitHub serves the files of public repositories.
const GitHub = "https://raw.githubusercontent.com"

// A Fetcher downloads files from Base/repo/commit/path into Folder.
type Fetcher struct {
	Base   *url.URL
	Folder string
	// Saved, if set, is called after each file that is saved, one call at a time.
	Saved func(File)
	// Writing, if set, is held while a file is being written. An interrupted
	// program can take it before it exits, so as to leave no partial file.
	Writing sync.Locker
}

// Fetch downloads every file of sources; [Missing] says which are needed. It returns an error for each
// file that failed, in order of name. One failure does not stop the other downloads, but an unreachable
// host, a full disk or the end of ctx does, and that error comes first.
func (f *Fetcher) Fetch(ctx context.Context, sources []Source) []error {
	const (
		atOnce    = 4
		perSecond = 20
	)
	client := remote.NewClient(2*time.Minute, perSecond)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	var mu sync.Mutex
	var failures []error
	for _, source := range sources {
		for _, file := range source.Files {
			address := f.Base.JoinPath(source.Repo, source.Commit, file.Path).String()
			group.Go(func() error {
				err := f.fetchFile(ctx, client, address, file)
				mu.Lock()
				defer mu.Unlock()
				switch {
				case err == nil:
					if f.Saved != nil {
						f.Saved(file)
					}
				case fatal.Is(err) || errors.Is(err, syscall.ENOSPC) || ctx.Err() != nil:
					return err
				default:
					failures = append(failures, fmt.Errorf("%s: %w", file.Name, err))
				}
				return nil
			})
		}
	}
	stopped := group.Wait()
	slices.SortFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	if stopped != nil {
		return append([]error{stopped}, failures...)
	}
	return failures
}

func (f *Fetcher) fetchFile(ctx context.Context, client *http.Client, address string, file File) error {
	data, err := download(ctx, client, address)
	if err != nil {
		return err
	}
	if hash(data) != file.Published {
		return fmt.Errorf("%s is not what was pinned: its SHA-256 differs", address)
	}
	file.mask(data)
	if hash(data) != file.Masked {
		return errors.New("blanking personal details gave the wrong file")
	}
	packed, err := pack(file.Name, data)
	if err != nil {
		return err
	}
	if f.Writing != nil {
		f.Writing.Lock()
		defer f.Writing.Unlock()
	}
	return save(filepath.Join(f.Folder, file.Name), packed)
}

func download(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	ctx, trace := remote.WithTrace(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered status %d", address, response.StatusCode)
	}
	return trace.Body, nil
}

func (f *File) mask(data []byte) {
	for placeholder, offsets := range f.Masks {
		at := 0
		for _, offset := range offsets {
			at += offset
			copy(data[min(at, len(data)):], placeholder)
		}
	}
}
