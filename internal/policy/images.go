package policy

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

const dockerHub = "docker.io"

// imageTasks returns a task for each target, over the distinct images of all its bundles.
func imageTasks(pass *analyzers.Pass, r *rule) []*task {
	var tasks []*task
	runs, byTarget := map[*rehearsal.Target][]*rehearsal.Run{}, map[*rehearsal.Target]*task{}
	for _, run := range pass.Rehearsal.Runs {
		if !pass.Enabled(run, r.Name) {
			continue
		}
		if runs[run.Target] == nil {
			byTarget[run.Target] = &task{rules: []*rule{r}, build: func() *input { return imagesInput(runs[run.Target]) }}
			tasks = append(tasks, byTarget[run.Target])
		}
		byTarget[run.Target].objects += len(run.Steps)
		runs[run.Target] = append(runs[run.Target], run)
	}
	return tasks
}

// imagesInput keys the images by host, so that a rule looks only at those of a host that concerns it.
func imagesInput(runs []*rehearsal.Run) *input {
	in, ids, byHost := &input{}, map[string]int{}, map[string][]*ast.Term{}
	for _, run := range runs {
		for _, step := range run.Steps {
			for _, image := range pulledImages(step) {
				id, seen := ids[image.Text()]
				if !seen {
					id = len(in.places)
					ids[image.Text()], in.places = id, append(in.places, nil)
					host, rest := splitImage(image.Text())
					byHost[host] = append(byHost[host], mapping(number("id", id), text("written", image.Text()), text("name", host+"/"+rest)))
				}
				in.places[id] = append(in.places[id], place{step, image})
			}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	hosts := make([][2]*ast.Term, 0, len(byHost))
	for host, images := range byHost {
		hosts = append(hosts, field(host, ast.ArrayTerm(images...)))
	}
	allowed := listOf(runs[0].Target.AllowedRegistries, func(_ int, registry string) *ast.Term { return ast.StringTerm(plainRegistry(registry)) })
	in.value = mapping(field("images", mapping(hosts...)), field("allowed", allowed)).Value
	return in
}

// pulledImages returns the fields that name an image which a node would pull as it is written.
func pulledImages(step *rehearsal.Step) []manifest.Value {
	if step.Item.Pods == nil || step.Skipped {
		return nil
	}
	var images []manifest.Value
	add := func(image, pullPolicy manifest.Value) {
		if isPullable(image.Text()) && pullPolicy.Text() != "Never" && step.Item.Knows(image) {
			images = append(images, image)
		}
	}
	for _, container := range step.Item.Pods.Containers() {
		add(container.Get("image"), container.Get("imagePullPolicy"))
	}
	for _, volume := range step.Item.Pods.Spec().Get("volumes").Items() {
		add(volume.Get("image", "reference"), volume.Get("image", "pullPolicy"))
	}
	return images
}

// isPullable is false for what a tool replaces first: ko://, Istio's auto, and placeholders such as IMAGE.
func isPullable(image string) bool {
	repository, _, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return repository != "" && image != "auto" && repository == strings.ToLower(repository) &&
		!strings.Contains(image, "://") && !strings.ContainsAny(image, " <>%*")
}

// splitImage spells out the host and the path that a container runtime takes an image to have.
func splitImage(image string) (host, rest string) {
	host, rest, ok := strings.Cut(image, "/")
	if !ok || !strings.ContainsAny(host, ".:") && host != "localhost" && host == strings.ToLower(host) {
		host, rest = dockerHub, image
	}
	if host = plainHost(host); host == dockerHub && !strings.Contains(rest, "/") {
		rest = "library/" + rest
	}
	return host, rest
}

func plainHost(host string) string {
	switch host = strings.TrimSuffix(strings.ToLower(host), ":443"); host {
	case "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com":
		return dockerHub
	}
	return host
}

// plainRegistry writes an allowed host, or host and path, as splitImage does.
func plainRegistry(registry string) string {
	if _, rest, ok := strings.Cut(registry, "://"); ok {
		registry = rest
	}
	host, path, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(registry), "/*"), "/")
	return strings.TrimRight(plainHost(host)+"/"+path, "/")
}
