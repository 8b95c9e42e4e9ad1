package redact

import (
	"regexp"
	"strings"
)

var (
	secretKind = regexp.MustCompile(`kind"?: ?["']?Secret\b`)
	// dataKey matches the line of YAML or JSON that opens the values of a Secret.
	dataKey = regexp.MustCompile(`^"?(data|stringData)"?: *\{?$`)
	// entryKey matches the key of one of those values.
	entryKey = regexp.MustCompile(`^["']?[\w.-]+["']?: +`)
	// compactData matches the values of a Secret that is JSON on one line, and compactEntry one of them.
	compactData  = regexp.MustCompile(`"(data|stringData)": ?\{[^{}]*\}`)
	compactEntry = regexp.MustCompile(`": ?"([^"]+)"`)
)

// findInKubernetesSecrets finds the values of each manifest of kind Secret, whatever their keys are called.
func (s *scanner) findInKubernetesSecrets() {
	if !strings.Contains(s.text, "Secret") || !secretKind.MatchString(s.text) {
		return
	}
	start := 0
	for line := range lines(s.text) {
		content, _ := s.content(line)
		if s.textOf(content) == "---" {
			s.findInManifest(span{start, line.start})
			start = line.end
		}
	}
	s.findInManifest(span{start, len(s.text)})
}

func (s *scanner) findInManifest(manifest span) {
	text := s.textOf(manifest)
	if !secretKind.MatchString(text) {
		return
	}
	section := ""
	sectionIndent := 0
	for line := range lines(text) {
		content, indent := s.content(span{manifest.start + line.start, manifest.start + line.end})
		if match := dataKey.FindStringSubmatch(s.textOf(content)); match != nil {
			section = match[1]
			sectionIndent = indent
		} else if indent <= sectionIndent && content.start < content.end {
			section = ""
		} else if section != "" {
			start := content.start + len(entryKey.FindString(s.textOf(content)))
			s.addEntry(section, valueAt(s.text[:content.end], start, wholeLine, 0).span)
		}
	}
	for _, data := range compactData.FindAllStringSubmatchIndex(text, -1) {
		offset := manifest.start + data[0]
		for _, entry := range compactEntry.FindAllStringSubmatchIndex(text[data[0]:data[1]], -1) {
			s.addEntry(text[data[2]:data[3]], span{offset + entry[2], offset + entry[3]})
		}
	}
}

// addEntry adds a value of a Secret. Those under data are in base64, and those under stringData are plain.
func (s *scanner) addEntry(section string, at span) {
	text := s.textOf(at)
	switch {
	case section == "stringData":
		s.addIf(at, kubernetesSecret, notWords)
	case decodeBase64(text) != "" && len(text) >= partLength:
		s.add(at, kubernetesSecret)
	default:
		s.addIf(at, kubernetesSecret, randomValue)
	}
}
