package server

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/kith/internal/job"
	"example.com/kith/pipeline"
)

func (s *site) upload(name, content string) answer {
	return s.do("POST", "/workbench/uploads?name="+url.QueryEscape(name), content)
}

// uploaded gives the request for a job on a new upload.
func (s *site) uploaded(name, content, kind string) string {
	s.Helper()
	return toJSON(map[string]string{"kind": kind, "upload": decode[map[string]string](s, s.upload(name, content))["id"]})
}

type endedJob struct {
	jobStatus
	id, path string
}

func (s *site) runJob(request string) (j endedJob) {
	s.Helper()
	j.id = decode[map[string]string](s, s.do("POST", "/workbench/jobs", request))["id"]
	j.path = "/workbench/jobs/" + j.id
	eventually(s, "the job", func() bool {
		j.jobStatus = decode[jobStatus](s, s.do("GET", j.path+"/status", ""))
		return j.State != "running"
	})
	return j
}

// ownTempFolder gives a function that counts the workbench's folders.
func ownTempFolder(t *testing.T) func() int {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	return func() int { return len(must(filepath.Glob(filepath.Join(folder, "kith-*")))) }
}

func TestALabelledFileIsSafeToOpen(t *testing.T) {
	s := serve(t, namingModel(t, "=1+1"), Options{})
	j := s.runJob(s.uploaded("../a\"b\r\n<i>.csv", "id,text\n007,=apple()\n008,stone wall\n", "classify"))
	got := s.do("GET", j.path+"/files/labelled.csv", "")
	s.expect(got, 200, "id,text,predicted,confidence,status\n007,'=apple(),'=1+1,0.8,ok\n")
	if name := got.header.Get("Content-Disposition"); name != "attachment; filename=a_b___i_-labelled.csv" {
		t.Errorf("Content-Disposition: %s", name)
	}
	s.expect(s.do("GET", j.path+"/files/..%2Fsample.kith", ""), 404, "no such file")
}

func TestErrorsAndNoticesHaveCodes(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Limits: Limits{Batch: 1}})
	s.expect(s.do("POST", "/v1/classify", `{"texts": ["a", "b"]}`), 413, `"level":"error","code":"limit"`)
	s.expect(s.do("POST", "/v1/classify", `{"texts": ["a", "b"]}`), 413, `"setting":"max-batch"`)
	for _, c := range []struct {
		content, kind string
		want          job.Diagnostic
	}{
		{"id,comment\n1,apple pie\n", "classify", job.Diagnostic{Level: "notice", Code: "chosen-columns", File: "a.csv"}},
		{"text,label\ncaf\xe9,x\n", "tune", job.Diagnostic{Level: "error", Code: "bad-encoding", File: "a.csv", Line: 2, Setting: "encoding"}},
	} {
		j := s.runJob(s.uploaded("a.csv", c.content, c.kind))
		c.want.Message = j.Diagnostics[0].Message
		if j.Diagnostics[0] != c.want {
			t.Errorf("got %+v, want %+v", j.Diagnostics, c.want)
		}
	}
}

func TestSafeNamesStayInTheirFolder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := safeName(rapid.OneOf(rapid.String(), rapid.StringMatching(`[./\\ a:-]*`)).Draw(t, "name"))
		if !filepath.IsLocal(name) || name[0] == '.' || name[0] == '-' || len(name) > 255 || strings.ContainsAny(name, "/\\:\"\r\n\x00") {
			t.Errorf("got %q", name)
		}
	})
}

func TestAJobsPassOpensItsFilesAlone(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Token: "sesame"})
	const request = `{"kind": "decisions", "decisions": [{"row": 1, "new_label": "other"}]}`
	mine, other := s.runJob(request), s.runJob(request)
	cookie := must(http.ParseSetCookie(s.do("GET", mine.path+"/status", "").header.Get("Set-Cookie")))
	for path, status := range map[string]int{mine.path + "/files/relabel.csv": 200, other.path + "/files/relabel.csv": 401, "/v1/model": 401} {
		s.expect(s.do("GET", path, "", "Authorization", "", "Cookie", cookie.Name+"="+cookie.Value), status, "")
	}
}

func TestUploadsAndJobsAreBoundedAndDeleted(t *testing.T) {
	folders := ownTempFolder(t)
	s := serve(t, namingModel(t, "fruit"), Options{Limits: Limits{UploadBytes: 1 << 17}})
	large := s.request("POST", "/workbench/uploads", strings.Repeat("a", 1<<17+1))
	large.ContentLength = -1
	s.expect(s.send(large), 413, `"setting":"max-upload"`)
	if folders() != 0 {
		t.Error("a refused upload is kept")
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(packer.Write(bytes.Repeat([]byte("apple pie and apple tart\n"), 50_000)))
	check(t, packer.Close())
	for _, kind := range []string{"describe", "classify"} {
		j := s.runJob(s.uploaded("many.txt.gz", packed.String(), kind))
		if last := j.Diagnostics[len(j.Diagnostics)-1]; last.Code != "limit" || strings.Contains(last.Message, os.TempDir()) {
			t.Errorf("%s of a file that unpacks past the limit: %+v", kind, j)
		}
	}
	first := s.uploaded("a.txt", "apple\n", "describe")
	for range keptJobs {
		s.runJob(s.uploaded("a.txt", "apple\n", "describe"))
	}
	s.expect(s.do("POST", "/workbench/jobs", first), 404, "no longer kept")
	if folders() != keptUploads+keptJobs {
		t.Errorf("%d folders", folders())
	}
	check(t, s.stop())
	if folders() != 0 {
		t.Errorf("%d folders outlive the server", folders())
	}
}

func TestATempStoreDeletesOnlyWhatIsIdle(t *testing.T) {
	folders := ownTempFolder(t)
	store := newTempStore[int]("job", 2)
	busy, idle := must(store.add(1)), must(store.add(2))
	if _, err := store.add(3); err == nil {
		t.Error("a third went into a store of two that are in use")
	}
	store.release(idle)
	for _, step := range []struct {
		do   func()
		left int
	}{
		{func() { store.sweep(time.Now().Add(-lifetime)) }, 2},
		{func() { store.sweep(time.Now()) }, 1},
		{func() { store.drop(busy) }, 1},
		{func() { store.release(busy) }, 0},
	} {
		step.do()
		if folders() != step.left {
			t.Fatalf("%d folders, want %d", folders(), step.left)
		}
	}
}

// slowFile takes many seconds to compare models on.
func slowFile() string {
	var file strings.Builder
	file.WriteString("label,text\n")
	for i := range 60_000 {
		fmt.Fprintf(&file, "c%d,%s %s %s common\n", i*i%7, word(i%997), word(i%101), word(i))
	}
	return file.String()
}

func TestRunningJobsAreLimitedAndCanBeCancelled(t *testing.T) {
	folders := ownTempFolder(t)
	s := serve(t, namingModel(t, "fruit"), Options{})
	request := s.uploaded("slow.csv", slowFile(), "compare")
	var ids []string
	for range runningJobs {
		ids = append(ids, decode[map[string]string](t, s.do("POST", "/workbench/jobs", request))["id"])
	}
	s.expect(s.do("POST", "/workbench/jobs", request), 429, "running already")
	for _, id := range ids {
		s.expect(s.do("DELETE", "/workbench/jobs/"+id, ""), 200, "")
	}
	eventually(t, "the jobs to end", func() bool { return folders() == 1 })
}

func TestLeastSureEqualsASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		confidences := rapid.SliceOfN(rapid.IntRange(0, 50), rapid.IntRange(0, 5*shownRows).Draw(t, "rows"), -1).Draw(t, "confidences")
		var lowest leastSure
		var want, got []int
		for row, confidence := range confidences {
			lowest.offer(row, pipeline.Input{}, pipeline.Result{Confidence: float64(confidence)})
			want = append(want, row)
		}
		slices.SortStableFunc(want, func(a, b int) int { return confidences[a] - confidences[b] })
		lowest.trim()
		for _, row := range lowest.rows {
			got = append(got, row.Row)
		}
		if !slices.Equal(got, want[:min(len(want), shownRows)]) {
			t.Errorf("got %v", got)
		}
	})
}
