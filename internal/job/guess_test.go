package job

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kith/corpora"
	"example.com/kith/internal/testkit"
	"example.com/kith/pipeline"
)

func file(t *testing.T, name, content string) Source {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Source{Paths: []string{path}}
}

// table repeats a row 40 times. In it, # is the row's number, ~ is that modulo 3, and ^ is a sentence.
func table(header, row string) string {
	lines := []string{header}
	for i := range 40 {
		sentence := fmt.Sprintf("the %dth one was rather better than expected", i)
		lines = append(lines, strings.NewReplacer("#", fmt.Sprint(i), "~", fmt.Sprint(i%3), "^", sentence).Replace(row))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// guessed gives "text / label / id / features", or the problem.
func guessed(t *testing.T, src Source) string {
	s, err := Runner{}.readAll(t.Context(), src)
	if err != nil {
		t.Fatal(err)
	}
	b, err := s.bindGiven(src.Columns)
	if err != nil {
		t.Fatal(err)
	}
	if err := b.guess(); err != nil {
		return err.Error()
	}
	g := b.columnsChosen()
	return strings.Join([]string{strings.Join(g.Text, ","), g.Label, g.ID, strings.Join(g.Features, ",")}, "/")
}

func TestGuessedColumns(t *testing.T) {
	for _, c := range []struct{ header, row, want string }{
		{"v1,v2", "^,c~", "v1/v2//"},
		{"", "c~,^", "column2/column1//"},
		{"feedback,note", "~,^", "note/feedback//"},
		{"feedback,stars", "^,~", "feedback/stars//"},
		{"review_id,customer_id,review_date,review,shop,sentiment", "#,9#,2024-01-1~,^,~,s~", "review/sentiment/review_id/"},
		{"review,stars,sentiment", "^,~,s~", "--label sentiment or --label stars"},
		{"review,stars,label", "^,~,s~", "review/label//"},
		{"Summary,Issue Type,Created,Status Category", "^,t~,1~/Jan/26 1~:19 AM,s~", "--label 2 or --label 4"},
		{"text,created,label", "2024-01-1~,10 January 2024 11:19:00.#,l~", "no column that looks like a text"},
		{"text,product,label", "^,p~,", "is empty; fill it in, or choose another, such as --label product"},
		{"text,predicted_label,team", "^,p~,t~", "--label predicted_label or --label team"},
		{"text,category_id,shop", "^,~,s~", "--label shop or --label category_id"},
		{"text,updated_by", "^,1", "no column that looks like a label"},
		{"product_name,comment,label", "^,^,l~", "comment/label//"},
		{"texts,kind", "อาหารอร่อยมากบริการดี#,k~", "texts/kind//"},
		{"name,type", "Ada#,land~", "name/type//"},
		{"text,sentiment,sentiment_confidence", "^,s~,0.#", "text/sentiment//"},
		{",width,height,kind", "#,1.#,2.#,k~", "/kind//width,height"},
		{"PassengerId,Name,Age,Fare,Survived", "#,Mr Ada Smith#,3#,7.#,~", "/Survived//Age,Fare"},
		{"id,humid,paid,day,class", "#,5#,1#,2024-01-1~,c~", "/class/id/humid,paid"},
		{"", "#,1.#,2.#,c~", "/column4//column2,column3"},
		{"x1,x2,y", "1.#,~,~", "/y//x1,x2"},
		{"title,body,label", "^,^ indeed,l~", "--text body, or join them with --text title,body"},
		{"text,team,priority", "^,t~,p~", "--label team or --label priority"},
		{"text,my team,priority", "^,t~,p~", "--label 2 or"},
		{"product,sentiment,review", "p~,s~,", "no column that looks like a text"},
		{"text,label", `"[0.#, 0.2, 0.3]",l~`, "--vectors text"},
		{"year,v,label", `202~,"[#, -3, 7]",l~`, "--vectors v"},
		{"v,note,kind", "0.# 0.1 0.2 0.3 0.4 0.5 0.6,^,k~", "note/kind//"},
		{"", "0.# 0.1 0.2,^,k~", "column2/column3//"},
		{"text,v,kind", `^,"[0.~,0.5]",k~`, "text/kind//"},
		{"text,codes", `^,"[~, 5]"`, "text/codes//"},
		{"id,text", "#,^", "no column that looks like a label"},
	} {
		if got := guessed(t, file(t, "data.csv", table(c.header, c.row))); got != c.want && (strings.Contains(c.want, "/") || !strings.Contains(got, c.want)) {
			t.Errorf("%q over %q gives\n%s\nwant %s", c.header, c.row, got, c.want)
		}
	}
}

func TestAColumnHasOneRole(t *testing.T) {
	roles := map[string]func(*Columns){
		"text":     func(c *Columns) { c.Text = []string{"a"} },
		"features": func(c *Columns) { c.Features = []string{"b", "a"} },
		"vectors":  func(c *Columns) { c.Vectors = "A" },
		"label":    func(c *Columns) { c.Label = "1" },
	}
	for one, setOne := range roles {
		for other, setOther := range roles {
			src := file(t, "data.csv", table("a,b,c", "^,#,c~"))
			setOne(&src.Columns)
			setOther(&src.Columns)
			_, err := Runner{}.Describe(t.Context(), src)
			isRefused := err != nil && Diagnose(err).IsUsage && strings.Contains(err.Error(), "--"+one) && strings.Contains(err.Error(), "--"+other)
			if isRefused != (one != other) {
				t.Errorf("--%s with --%s: %v", one, other, err)
			}
		}
	}
}

func TestALabelIsFoundInAFileSortedByIt(t *testing.T) {
	var rows strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&rows, "the %dth one was rather better than expected,side%d,same\n", i, i/3000)
	}
	if got := guessed(t, file(t, "data.csv", "a,b,c\n"+rows.String())); got != "a/b//" {
		t.Error(got)
	}
}

func TestAFewRowsAreEnoughToGuess(t *testing.T) {
	if got := guessed(t, file(t, "data.csv", "text,code\ngreat,3\nawful,1\nso so,2\n")); got != "text/code//" {
		t.Error(got)
	}
}

func TestNAMayBeAClass(t *testing.T) {
	if got := guessed(t, file(t, "data.csv", table("text,region", "^,EU\n^ too,NA"))); got != "text/region//" {
		t.Error(got)
	}
}

func TestAPathThroughAListIsOfferedButNotTaken(t *testing.T) {
	task := `{"id":#,"annotations":[{"result":[{"value":{"choices":["c~"]},"type":"choices"}]}],"data":{"text":"^"},"updated_by":%s}`
	for _, user := range []string{"1", "~"} {
		src := file(t, "tasks.jsonl", table("", fmt.Sprintf(task, user)))
		if got := guessed(t, src); !strings.Contains(got, "Choose with --label annotations.result.value.choices") {
			t.Error(got)
		}
		src.Label = "annotations.result.value.choices"
		if got := guessed(t, src); got != "data.text/annotations.result.value.choices/id/" {
			t.Error(got)
		}
	}
}

func TestEveryRowCountsInAGuess(t *testing.T) {
	rows := func(header, last string, rare ...int) Source {
		lines := []string{header}
		for i := range 5000 {
			mark := ""
			if slices.Contains(rare, i) {
				mark = []string{"gut", "schlecht"}[i%2]
			}
			lines = append(lines, fmt.Sprintf("the %dth one was rather better than expected,%s,%s", i, mark, strings.ReplaceAll(last, "~", fmt.Sprint(i%3))))
		}
		return file(t, "data.csv", strings.Join(lines, "\n"))
	}
	if got := guessed(t, rows("text,urteil,shop", "same", 3001, 3002, 4444)); got != "text/urteil//" {
		t.Error(got)
	}
	if got := guessed(t, rows("text,urteil,shop", "s~", 3001, 3002)); !strings.Contains(got, "--label urteil or --label shop") {
		t.Error(got)
	}
}

func TestRejectedLabelsAreNotLearned(t *testing.T) {
	src := file(t, "data.jsonl", `{"text":"x","label":"a","answer":"accept"}
{"text":"y","label":"a","answer":"reject"}
{"text":"z","label":"b","answer":"accept"}`)
	_, err := labelsAndRows(t, src)
	if err == nil || Diagnose(err).Code != "rejected-rows" || !strings.Contains(err.Error(), "--where answer=accept") {
		t.Error(err)
	}
	src.Where = []string{"answer=accept"}
	if got, err := labelsAndRows(t, src); fmt.Sprint(got) != "[1a 3b]" {
		t.Error(got, err)
	}
	src.Where, src.Label = nil, "answer"
	if got, err := labelsAndRows(t, src); len(got) != 3 {
		t.Error(got, err)
	}
}

func TestColumnsOfRealFiles(t *testing.T) {
	for name, want := range map[string]string{
		"AMAZON_FASHION_5.json":          "reviewText/overall//",
		"ReutersCorn-test.arff":          "Text/class-att//",
		"Tweets.csv":                     "text/airline_sentiment/tweet_id/",
		"alexa_reviews.csv":              "--label rating or --label feedback",
		"cooking.valid":                  "text/label//",
		"credit-g.arff":                  "/class//checking_status,duration,",
		"heart_scale":                    "/label//1,2,3,4,5,6,7,8,9,10,11,12,13",
		"hotel-reviews-arabic.xlsx":      "text/label//",
		"imdb_labelled.txt":              "column1/column2//",
		"iris.csv":                       "/species//sepal_length,sepal_width,petal_length,petal_width",
		"reviews.xlsx":                   "sentence/rating//",
		"spam.csv":                       "v2/v1//",
		"testdata.manual.2009.06.14.csv": "column6/column1//",
		"twitter-v2-flat.jsonl":          "could be the label",
		"txt_sentoken":                   "text/label//",
		"weighted-vote.csv":              "/class/id/age,expenses",
		"wisesight-validation.parquet":   "texts/category//",
	} {
		src := Source{Paths: []string{testkit.Data(t, "formats", name)}}
		if name == "spam.csv" {
			src.Read = corpora.ReadOptions{Encoding: "windows-1252"}
		}
		if got := guessed(t, src); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s\nwant %s", name, got, want)
		}
	}
}

func TestTextIsFoundByTheModelsLayout(t *testing.T) {
	for _, c := range []struct{ trainHeader, trainRow, header, row, want string }{
		{"verbatim,answer,label", "^,~,l~", "answer,Verbatim", "^ wrong,^ right", "right"},
		{"xyzzy,label", "^,l~", "xyzzy", "^ right", "right"},
		{"text,label", "^,l~", "id,comment", "#,^ right", "right"},
		{"", "^,l~", "", "^ right,l~", "right"},
		{"", "^,l~", "", "l~,^ right", "right"},
		{"", "l~,^", "", "#,u#,^ right", "right"},
		{"text,label", "^,l~", "v1,v2", "^,^", "--text"},
	} {
		model, _, err := Runner{}.Train(t.Context(), file(t, "train.csv", table(c.trainHeader, c.trainRow)), pipeline.Options{NoTune: true})
		if err != nil {
			t.Fatal(err)
		}
		var texts []string
		each := func(_ int, in pipeline.Input, _ pipeline.Result) { texts = append(texts, in.Text) }
		_, err = Runner{}.Classify(t.Context(), model, file(t, "new.csv", table(c.header, c.row)), Classifying{Each: each})
		if got := fmt.Sprint(err, texts); err == nil && strings.Count(got, c.want) != 40 || len(texts) > 40 || !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %.200s", c, got)
		}
	}
}

func labelsAndRows(t *testing.T, src Source) (got []string, err error) {
	rows, err := Runner{}.examples(t.Context(), src, nil, (*binding).guess)
	if err != nil {
		return nil, err
	}
	for _, e := range rows.examples {
		got = append(got, fmt.Sprint(e.Row, e.Label))
	}
	return got, nil
}

func TestSeveralLabels(t *testing.T) {
	for name, content := range map[string]string{
		"bars.csv":   "text,label\nx,joy\ny,fear|joy\nz,fear\n",
		"lists.csv":  "text,label\nx,['joy']\ny,\"['fear', 'joy']\"\nz,['fear']\n",
		"rows.jsonl": `{"text":"x","label":["joy"]}` + "\n" + `{"text":"y","label":["fear","joy"]}` + "\n" + `{"text":"z","label":["fear"]}`,
		"fast.txt":   "__label__joy x\n__label__fear __label__joy y\n__label__fear z\n",
	} {
		src := file(t, name, content)
		if _, err := labelsAndRows(t, src); strings.Contains(fmt.Sprint(err), "--labels first") != (name == "bars.csv") {
			t.Errorf("%s: %v", name, err)
		}
		for src.Labels, content = range map[string]string{FirstLabel: "2fear", JoinedLabels: "2fear + joy"} {
			if got, err := labelsAndRows(t, src); !reflect.DeepEqual(got, []string{"1joy", content, "3fear"}) {
				t.Errorf("%s, %s: %q, %v", name, src.Labels, got, err)
			}
		}
	}
}

func TestWhere(t *testing.T) {
	src := file(t, "data.csv", `text;label;sure;day;big
x;a;0,7;2024-01-31;9007199254740992
y;b;;2024-02-01 10:00;9007199254740993
z;A;0.65;13/02/2024;1
w;b;1;;2
`)
	for where, want := range map[string]string{
		"sure>=0.7": "[1a 4b]", "sure > 0.7": "[4b]", "sure<0.7": "[3A]", "sure<=0.7": "[1a 3A]", "sure=1.0": "[4b]",
		"label=a": "[1a 3A]", "label == 'b'": "[2b 4b]", "sure!=": "[1a 3A 4b]", "2<>a": "[2b 4b]",
		"day>2024-01-31": "[2b 3A]", "big=9007199254740993": "[2b]",
		"label>1": `line 2: --where 'label>1' cannot compare "a"`, "sure=>1": "must be a column", "day<01/02/2024": "neither",
	} {
		src.Where = []string{where}
		if got, err := labelsAndRows(t, src); !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%s keeps %v, %v; want %s", where, got, err, want)
		}
	}
}

func TestWhereReadsAColumnAsItIsWritten(t *testing.T) {
	for _, c := range []struct{ cells, where, order, want string }{
		{"1,200|900|12", "x>=500", "", "[1a 2a]"},
		{"1,200|900", "x>=1,000", "", "[1a]"},
		{"1,200|900", "x=1200", "", "[1a]"},
		{"1,200|0,5", "x>=500", "", "keeps none"},
		{"1.200|900|0,5", "x>=500", "", "[1a 2a]"},
		{"$1,200.50|N/A|null|-|3", "x>500", "", "[1a]"},
		{"1,200|2,500", "x>=2000", "", `line 2: --where 'x>=2000': "1,200" could mean 1200 or 1.2`},
		{"1,200|2,500", "x>=2000.0", "", "[2a]"},
		{"1.200|900", "x>=1000", "", "could mean"},
		{"1.200|900", "x>=1000,0", "", "[1a]"},
		{"85%|5%", "x>50%", "", "[1a]"},
		{"85%|5%", "x>50", "", "cannot compare"},
		{"01/02/2024|13/01/2024", "x>=2024-01-31", "", "[1a]"},
		{"24-01-15|24-02-17", "x>=2024-01-31", "", "--date-order dmy or --date-order ymd"},
		{"24-01-15|24-02-17", "x>=2024-01-31", "ymd", "[2a]"},
		{"24-01-15|24-02-17", "x>=2024-01-31", "mdy", "does not fit"},
		{"10/Jan/26 11:19 AM|11/Jan/26 1:00 PM", "x=2026-01-11", "", "[2a]"},
	} {
		src := file(t, "data.tsv", "text\tlabel\tx\nt\ta\t"+strings.ReplaceAll(c.cells, "|", "\nt\ta\t"))
		src.Where, src.DateOrder = []string{c.where}, c.order
		if got, err := labelsAndRows(t, src); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%+v keeps %v, %v", c, got, err)
		}
	}
}
