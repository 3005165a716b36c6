package declared

import "testing"

func TestAddress(t *testing.T) {
	for _, url := range []string{
		"https://git.example.com/Team/fleet.git",
		"https://user:token@git.example.com/team/fleet/",
		"https://git.example.com/team/fleet?token=x",
		"ssh://git@git.example.com:2222/team/fleet",
		"git@git.example.com:team/fleet.git",
	} {
		if got := Address(url); got != "git.example.com/team/fleet" {
			t.Errorf("%s gave %s", url, got)
		}
	}
}
