package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
	"example.com/kith/textproc"
)

const (
	luceneVersion = "10.6.0"
	luceneSHA256  = "211424f423ff1afeb891095c2142a20a572e545906251f28b8faaa408d01f934"
	luceneJava    = 25 // it runs on 21, but the newer JIT and vector API are its best chance
	luceneQueries = 2000
	luceneK       = 32
)

// luceneReport is what LuceneSearch.java prints.
type luceneReport struct {
	Pruned, Full float64 // seconds
	Scored       float64 // scores computed with pruning on, as a share of the queries' postings
	SIMD         bool
	Java         string
	Found        [][]int32 // by query, with pruning on
}

// pruning obeys GOMAXPROCS, and gives Lucene as many threads.
func (b *bench) pruning() {
	java, err := findJava()
	if !b.ok(err) {
		return
	}
	jar, err := luceneJar()
	if !b.ok(err) {
		return
	}
	t := b.table("Set", "Queries, sampled", "kith", "Lucene, pruning", "Postings it scores", "Lucene, not pruning",
		"Times as fast as the faster", "Target", "Same neighbours", "Allowing for ties")
	javaVersion := "missing"
	for _, name := range largeSets {
		log.Printf("Lucene on %s", name)
		rows, queries, err := b.sklearnVectors(b.set(name))
		if !b.ok(err) {
			continue
		}
		found, ours := b.searchTime(rows, queries)
		peer, err := b.lucene(java, jar, rows, queries)
		if err != nil {
			b.ok(fmt.Errorf("running Lucene on %s: %w", name, err))
			continue
		}
		javaVersion = peer.Java
		same, tied := agreement(rows, queries, found, peer.Found)
		lead := min(peer.Pruned, peer.Full) / ours
		if err := b.unfair(peer, tied); err != nil {
			b.ok(fmt.Errorf("on %s, %w", name, err))
			lead = failed
		}
		share := scaled(100, "%", decimals(2))
		t.row(name, count(float64(queries.Len())), seconds(ours), seconds(peer.Pruned), percent(peer.Scored), seconds(peer.Full),
			times(lead), atLeast(lead, 4, times), share(same), share(tied))
	}
	b.say("Search alone for the top %d of a sample of the test rows, on the vectors of `--recipe sklearn`, in process, warm, "+
		"and with %d threads on each side. The peer is Lucene %s on Java %s, which prunes by block-max MaxScore. "+
		"The share of postings that it scores counts its bounds too.",
		luceneK, runtime.GOMAXPROCS(0), luceneVersion, javaVersion)
	t.print()
}

// unfair says why a race does not count, if it does not.
func (b *bench) unfair(peer luceneReport, agreed float64) error {
	switch {
	case !(agreed >= 0.99):
		return fmt.Errorf("kith and Lucene agree on %s of the neighbours, and 99%% is needed", percent(agreed))
	case !peer.SIMD:
		return fmt.Errorf("the vector module of Java %s went unused; set JAVA_HOME to a JDK %d", peer.Java, luceneJava)
	case peer.Scored >= 1 && !b.smoke: // a few hundred rows leave nothing to skip
		return fmt.Errorf("nothing was pruned: Lucene scored %s of the postings", percent(peer.Scored))
	}
	return nil
}

// sklearnVectors gives those of the training rows, and of a sample of the test rows.
func (b *bench) sklearnVectors(s set) (rows, queries *vector.Sparse, err error) {
	counts, err := textproc.NewCorpus(context.Background(), textsOf(b.read(s.train)), textproc.Analysis{}).Count(textproc.Sklearn)
	if err != nil {
		return nil, nil, err
	}
	weights := counts.Fit(textproc.Fitting{Weighting: textproc.Weighting{IDF: 1}})
	var test textproc.Batch
	counts.Vectorizer(weights).Transform(textsOf(sample(b.read(s.test), luceneQueries)), &test)
	return &counts.Transform(weights, nil).Vectors, &test.Vectors, nil
}

// searchTime gives kith's neighbours, and the seconds that it takes to find them again.
func (b *bench) searchTime(rows, queries *vector.Sparse) ([][]knn.Neighbour, float64) {
	index, found := knn.NewIndex(rows, knn.Cosine), make([][]knn.Neighbour, queries.Len())
	search := func() error {
		return index.Search(context.Background(), queries, luceneK, func() func(int, []knn.Neighbour) {
			return func(query int, nearest []knn.Neighbour) { found[query] = slices.Clone(nearest) }
		})
	}
	runtime.GC() // or the garbage of reading is collected during the timing
	b.ok(search())
	return found, b.inProcess(asPeers, search)
}

// agreement is the share of neighbours that both sides found, and the share if
// a row may stand in for another that ties with it for the last place.
func agreement(rows, queries *vector.Sparse, ours [][]knn.Neighbour, theirs [][]int32) (same, tied float64) {
	const rounding = 1e-6 // of float32 weights
	total := 0.0
	for query, nearest := range ours {
		total += float64(max(len(nearest), len(theirs[query])))
		for _, row := range theirs[query] {
			if slices.ContainsFunc(nearest, func(n knn.Neighbour) bool { return n.Row == row }) {
				same++
			} else if len(nearest) == luceneK {
				gap := queries.Row(query).Dot(rows.Row(int(row))) - nearest[luceneK-1].Score
				if -rounding <= gap && gap <= rounding {
					tied++
				}
			}
		}
	}
	return same / total, (same + tied) / total
}

func (b *bench) lucene(java, jar string, rows, queries *vector.Sparse) (report luceneReport, err error) {
	rowFile, queryFile, index := b.path("lucene-rows"), b.path("lucene-queries"), b.path("lucene-index")
	defer os.RemoveAll(index)
	defer os.Remove(rowFile)
	if err := cmp.Or(writeSparse(rowFile, rows), writeSparse(queryFile, queries)); err != nil {
		return report, err
	}
	stdout, err := output(exec.Command(java, "--add-modules", "jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED",
		"-XX:+UseParallelGC", "-Xms2g", "-Xmx2g", "-cp", jar, "LuceneSearch.java", rowFile, queryFile, index,
		fmt.Sprint(luceneK), fmt.Sprint(runtime.GOMAXPROCS(0)), pick(b, "6", "0")))
	if err == nil {
		err = json.Unmarshal(stdout, &report)
	}
	return report, err
}

func writeSparse(path string, m *vector.Sparse) (err error) {
	var data []byte
	for _, part := range []any{[]int32{int32(m.Width), int32(len(m.Starts)), int32(len(m.Cols))}, m.Starts, m.Cols, m.Values} {
		if data, err = binary.Append(data, binary.BigEndian, part); err != nil {
			return err
		}
	}
	return os.WriteFile(path, data, 0o600)
}

var compilerModule = regexp.MustCompile(`jdk\.compiler@(\d+)`)

// findJava takes a recent enough JDK from JAVA_HOME or the PATH, or else installs one.
func findJava() (string, error) {
	cache, _ := os.UserCacheDir()
	env := filepath.Join(cache, "kith-lucene", "jdk")
	installed := filepath.Join(env, "bin", "java")
	candidates := []string{"java", installed}
	if home := os.Getenv("JAVA_HOME"); home != "" {
		candidates = slices.Insert(candidates, 0, filepath.Join(home, "bin", "java"))
	}
	for _, java := range candidates {
		modules, _ := exec.Command(java, "--list-modules").Output()
		if version := compilerModule.FindSubmatch(modules); version != nil && parseFigure(string(version[1])) >= luceneJava {
			return java, nil
		}
	}
	log.Printf("no JDK %d found; installing one in %s", luceneJava, env)
	if err := condaCreate(env, fmt.Sprint("openjdk=", luceneJava)); err != nil {
		return "", fmt.Errorf("needs Java to run Lucene: set JAVA_HOME to a JDK %d or later (installing one failed: %w)", luceneJava, err)
	}
	return installed, nil
}

// luceneJar fetches the jar once, through Maven so that the user's mirrors and proxies apply.
func luceneJar() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	jar := filepath.Join(cache, "kith-lucene", "lucene-core-"+luceneVersion+".jar")
	if _, err := os.Stat(jar); err != nil {
		fetch := exec.Command("mvn", "-q", "-B", "dependency:copy",
			"-Dartifact=org.apache.lucene:lucene-core:"+luceneVersion, "-DoutputDirectory="+filepath.Dir(jar))
		if said, err := fetch.CombinedOutput(); err != nil { // Maven's errors go to standard output
			return "", fmt.Errorf("needs Maven to fetch %s: %w %.400s", jar, err, said)
		}
	}
	data, err := os.ReadFile(jar)
	if err != nil {
		return "", err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != luceneSHA256 {
		return "", fmt.Errorf("%s has the SHA-256 %s, not %s; delete it to fetch it again", jar, sum, luceneSHA256)
	}
	return jar, nil
}
