package worker

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	ServeIfAsked()
	os.Exit(m.Run())
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

var misbehave = Define("misbehave", func(how string) string {
	switch how {
	case "panic":
		panic("boom")
	case "exit":
		log.Fatal("bye")
	case "loop":
		for start := time.Now(); time.Since(start) < time.Hour; {
			how = strings.ToUpper(how)
		}
	case "eat":
		for hoard := []string{}; len(hoard) < 1<<10; {
			hoard = append(hoard, strings.Repeat("x", 1<<20))
		}
	case "recurse":
		return fmt.Sprint(recurse(0))
	case "sleep":
		time.Sleep(300 * time.Millisecond)
	case "block":
		time.Sleep(time.Hour)
	case "print":
		fmt.Println("noise")
	case "program":
		_, err := exec.LookPath("sh")
		return fmt.Sprint(errors.Is(err, exec.ErrNotFound))
	}
	return fmt.Sprint(os.Getpid())
})

var fetch = Define("fetch", func(url string) string {
	answer, err := http.Get(url)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(answer.Body.Close())
})

func TestFailuresAreReportedAndSurvived(t *testing.T) {
	for _, test := range []struct {
		how    string
		limits Limits
		want   string
	}{
		{"panic", DefaultLimits(), "it crashed: boom"},
		{"exit", DefaultLimits(), "it crashed: the process ended with exit status 1"},
		{"loop", Limits{Time: 100 * time.Millisecond, Memory: 1 << 30}, "it passed the time limit of 0.1 s"},
		{"eat", Limits{Time: time.Minute, Memory: 64 << 20}, "it passed the memory limit of 64 MiB"},
		{"recurse", Limits{Time: time.Minute, Memory: 64 << 20}, "it passed the memory limit of 64 MiB"},
	} {
		if _, err := misbehave.Within(test.limits).Run(t.Context(), test.how); err == nil || err.Error() != test.want {
			t.Errorf("%s: got %v, want %s", test.how, err, test.want)
		}
		if _, err := misbehave.Run(t.Context(), ""); err != nil {
			t.Errorf("after %s: %v", test.how, err)
		}
	}
}

func TestWorkerIsKeptUntilStopped(t *testing.T) {
	first, _ := misbehave.Run(t.Context(), "print")
	second, _ := misbehave.Run(t.Context(), "print")
	StopIdle()
	third, err := misbehave.Run(t.Context(), "")
	if err != nil || first != second || second == third {
		t.Errorf("processes %s, %s, %s: %v", first, second, third, err)
	}
}

func TestDeadIdleWorkerIsReplaced(t *testing.T) {
	StopIdle()
	first, _ := misbehave.Run(t.Context(), "")
	sharedPool().idle[0].stop()
	if second, err := misbehave.Run(t.Context(), ""); err != nil || second == first {
		t.Errorf("processes %s and %s: %v", first, second, err)
	}
}

func TestWaitingIsNotCounted(t *testing.T) {
	if _, err := misbehave.Within(Limits{Time: 150 * time.Millisecond, Memory: 1 << 30}).Run(t.Context(), "sleep"); err != nil {
		t.Error(err)
	}
}

func TestBlockedJobIsEnded(t *testing.T) {
	defer func(usual time.Duration) { leastWait = usual }(leastWait)
	// The limit of processor time stays out of reach, or the watchdog's own work would pass it.
	leastWait = 100*time.Millisecond - 10*DefaultLimits().Time
	_, err := misbehave.Run(t.Context(), "block")
	if err == nil || !strings.Contains(err.Error(), "time limit of 0.1 s") {
		t.Error(err)
	}
}

func TestCancelEndsTheJob(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := misbehave.Run(ctx, "loop"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestWorkerHasNoNetworkAndNoPrograms(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was called") }))
	defer server.Close()
	if got, _ := fetch.Run(t.Context(), server.URL); !strings.Contains(got, "does not use the network") {
		t.Error(got)
	}
	if notFound, _ := misbehave.Run(t.Context(), "program"); notFound != "true" {
		t.Error("a program was found")
	}
}
