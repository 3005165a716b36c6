package migrate

import (
	"errors"
	"slices"

	"github.com/slipway-lint/slipway/internal/fix/edit"
)

func (r *reshaper) webhooks() error {
	for _, webhook := range r.top.Get("webhooks").Items() {
		sideEffects := webhook.Get("sideEffects").Text()
		if sideEffects == "Some" || sideEffects == "Unknown" {
			return errors.New("v1 takes no webhook whose sideEffects are " + sideEffects + ": make it skip them on a dry run, and say NoneOnDryRun")
		}
		if r.isPatch {
			continue
		}
		if sideEffects == "" {
			r.Caveat = "v1 requires sideEffects, which is now NoneOnDryRun; check that the webhook changes nothing when a request is a dry run"
		}
		r.fill(webhook, slices.Concat(
			one("admissionReviewVersions", []string{"v1beta1"}), one("failurePolicy", "Ignore"), one("matchPolicy", "Exact"),
			one("sideEffects", "NoneOnDryRun"), one("timeoutSeconds", int64(30)),
		))
	}
	return nil
}

func (r *reshaper) binding() error {
	for _, subject := range r.top.Get("subjects").Items() {
		if r.From.Version != "v1alpha1" {
			break
		}
		if subject.Get("kind").Text() == "User" && subject.Get("name").Text() == "*" {
			return errors.New(`the user "*" stands for everyone only in v1alpha1: name the group system:authenticated`)
		}
		r.drop(subject, "apiVersion")
	}
	return nil
}

func (r *reshaper) priorityLevel() error {
	limited := r.spec.Get("limited")
	for _, key := range []string{"assuredConcurrencyShares", "nominalConcurrencyShares"} {
		if shares, ok := limited.Get(key).Int(); ok && shares == 0 && r.To.Version == "v1" {
			return errors.New("0 concurrency shares stand for 30 before v1, and for none in it: write the number that is meant")
		}
	}
	if shares := limited.Get("assuredConcurrencyShares"); shares.Exists() && (r.To.Version == "v1" || r.To.Version == "v1beta3") {
		r.change(edit.Rename{Path: shares.Path(), Key: "nominalConcurrencyShares"})
	}
	return nil
}
