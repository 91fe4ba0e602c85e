package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/kith/pipeline"
)

func TestAnotherSitesPageIsRefused(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{})
	port := s.url[strings.LastIndex(s.url, ":"):]
	for _, c := range []struct {
		status  int
		headers []string
	}{
		{200, nil},
		{200, []string{"Host", "LocalHost" + port, "Origin", "http://localhost" + port}},
		{200, []string{"Host", "[::1]" + port}},
		{200, []string{"Origin", s.url, "Sec-Fetch-Site", "same-origin"}},
		{403, []string{"Host", "shop.example" + port, "Sec-Fetch-Site", "same-origin"}},
		{403, []string{"Host", "localhost.example" + port}},
		{403, []string{"Host", "127.0.0.1.example" + port}},
		{403, []string{"Origin", "https://shop.example"}},
		{403, []string{"Origin", "null"}},
		{403, []string{"Origin", "http://127.0.0.1:1"}},
		{403, []string{"Sec-Fetch-Site", "cross-site"}},
		{403, []string{"Sec-Fetch-Site", "same-site"}},
	} {
		t.Log(c.headers)
		s.expect(s.do("POST", "/v1/classify", `{"text": "apple"}`, c.headers...), c.status, "")
		s.expect(s.do("GET", "/v1/model", "", c.headers...), c.status, "")
	}
	s.expect(s.do("GET", "/", "", "Sec-Fetch-Site", "cross-site"), 200, "workbench") // a link to the page
	s.expect(s.do("GET", "/", "", "Host", "shop.example"), 403, "Host")
}

func TestTheTokenGuardsEveryRouteWithData(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Token: "sesame"})
	id := s.runJob(`{"kind": "decisions", "decisions": []}`).id
	for _, r := range append(s.server.apiRoutes(), newWorkbench(t.Context(), s.server).routes()...) {
		path := strings.NewReplacer("{id}", id, "{name}", "relabel.csv", "{$}", "").Replace(r.path)
		status := 401
		if path == "/" || path == "/healthz" || path == "/openapi.yaml" || strings.HasPrefix(path, "/web/") {
			status = 200
		}
		for _, header := range []string{"", "Bearer", "Bearer sesam", "Bearer sesame2", "Basic sesame"} {
			s.expect(s.do(r.method, path, "", "Authorization", header, "Cookie", passCookie+"=sesame"), status, "")
		}
	}
	s.expect(s.do("GET", "/v1/model", "", "Authorization", "bearer sesame", "Host", "kith.example"), 200, "fruit")
	s.expect(s.do("GET", "/v1/model", "", "Origin", "https://shop.example"), 403, "another site")
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for addr, isOpen := range map[string]bool{"": false, "127.0.0.1:0": false, "[::1]:0": false, ":0": true, "0.0.0.0:0": true, "[::]:0": true} {
		_, err := (&Options{Addr: addr}).address()
		if _, isUsage := errors.AsType[*pipeline.OptionError](err); isUsage != isOpen {
			t.Errorf("%q without a token: %v", addr, err)
		}
		if _, err := (&Options{Addr: addr, Token: "sesame"}).address(); err != nil {
			t.Errorf("%q with a token: %v", addr, err)
		}
	}
}

func TestLimitsOnSize(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Limits: Limits{BodyBytes: 200, Batch: 2}})
	s.expect(s.do("POST", "/v1/classify", `{"texts": ["a", "b"]}`), 200, "")
	s.expect(s.do("POST", "/v1/classify", `{"texts": ["a", "b", "c"]}`), 413, "limit of 2")
	s.expect(s.do("POST", "/v1/classify", `{"rows": [{}, {}, {}]}`), 413, "limit of 2")
	s.expect(s.correct(`{"remove": [{"row": 1}, {"row": 2}], "add": [{"text": "a", "label": "b"}]}`), 413, "limit of 2")
	long := s.request("POST", "/v1/classify", `{"text": "`+strings.Repeat("a", 200)+`"}`)
	s.expect(s.send(long), 413, "200 bytes")
	long.Body, long.ContentLength = must(long.GetBody()), -1
	s.expect(s.send(long), 413, "200 bytes")
}

func TestAClientThatSendsEverythingFirstSeesItsRefusal(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{})
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
	defer conn.Close()
	check(t, s.request("POST", "/v1/classify", strings.Repeat(" ", 32<<20)).Write(conn))
	response := must(http.ReadResponse(bufio.NewReader(conn), nil))
	defer response.Body.Close()
	if response.StatusCode != 413 {
		t.Errorf("got %s", response.Status)
	}
}

func TestExplanationsAreBounded(t *testing.T) {
	examples := make([]pipeline.Example, 300)
	for i := range examples {
		examples[i] = pipeline.Example{Text: fmt.Sprint("word", i), Label: fmt.Sprint(i % 2)}
	}
	s := serve(t, must(pipeline.Train(t.Context(), examples, pipeline.Options{NoTune: true, Settings: pipeline.Settings{K: 256}})), Options{})
	s.expect(s.do("POST", "/v1/classify", toJSON(map[string]any{"texts": make([]string, 1001), "explain": true})), 413, "at most 1000")
}

// stall starts a request and sends only part of its body.
func (s *site) stall(path string) (finish func(rest string) answer) {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
	s.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nConnection: close\r\nContent-Length: 16\r\n\r\n{\"text\":", path, s.token)
	return func(rest string) answer {
		fmt.Fprint(conn, rest)
		defer conn.Close()
		response := must(http.ReadResponse(bufio.NewReader(conn), nil))
		defer response.Body.Close()
		return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
	}
}

func TestRequestsBeyondThoseInFlightAreRefused(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Limits: Limits{InFlight: 1}})
	finish := s.stall("/v1/classify")
	s.awaitInFlight(1)
	s.expect(s.do("POST", "/v1/classify", `{"text": "apple"}`), 429, "in flight")
	s.expect(s.do("GET", "/healthz", ""), 200, "ok")
	s.expect(s.do("GET", "/metrics", ""), 200, "kith_requests_in_flight 1\n")
	s.expect(finish(`"apple"}`), 200, "fruit")
	s.awaitInFlight(0)
	s.expect(s.do("POST", "/v1/classify", `{"text": "apple"}`), 200, "fruit")
}

func TestASlowClientLosesItsPlace(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{Limits: Limits{Timeout: 500 * time.Millisecond}})
	request, upload := s.stall("/v1/classify"), s.stall("/workbench/uploads")
	s.expect(request(""), 408, "did not arrive")
	s.expect(upload(""), 408, "did not arrive")
	s.awaitInFlight(0)
}

func TestMetricsCountAndHoldNoData(t *testing.T) {
	s := serve(t, namingModel(t, "fruit"), Options{})
	s.classify(`{"texts": ["apple", "apple", "", "zzyzx"]}`)
	s.do("POST", "/v1/classify", `{}`)
	s.do("GET", "/apple", "")
	s.correct(`{"add": [{"text": "apple juice", "label": "fruit"}]}`)
	page := s.do("GET", "/metrics", "")
	for _, line := range []string{
		`kith_results_total{status="ok"} 2`, `kith_results_total{status="empty"} 1`, `kith_results_total{status="unknown"} 1`,
		`kith_requests_total{code="200",route="/v1/classify"} 1`, `kith_requests_total{code="400",route="/v1/classify"} 1`,
		`kith_requests_total{code="404",route="other"} 1`, `kith_request_duration_seconds_count{route="/v1/classify"} 2`,
		`kith_corrections_total{change="added"} 1`, `kith_reloads_total{result="ok"} 0`, `kith_model_rows 4`,
	} {
		s.expect(page, 200, line+"\n")
	}
	if all := page.body + s.log.String(); strings.Contains(all, "apple") || strings.Contains(all, "fruit") {
		t.Errorf("a text or a label is in the metrics or the log:\n%s", all)
	}
}
