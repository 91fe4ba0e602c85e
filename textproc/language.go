package textproc

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

type language struct {
	name, code string
	negations  string // separated by spaces, as the tokenizer folds them
}

var languages = [...]language{
	{"arabic", "ar", "لا لم لن ما ليس ليست لست غير بدون دون بلا ولا ولم ولن وما وليس فلا مش مو أبدا ابدا"},
	{"chinese", "zh", "不 没 沒 无 無 非 未 别 別 没有 沒有 不是 不会 不能 不要"},
	{"croatian", "hr", "ne ni nije nisam nisi nismo niste nisu neće neću nema nikad nikada ništa nitko bez"},
	{"danish", "da", "ikke ej nej ingen intet aldrig hverken uden"},
	{"dutch", "nl", "niet geen nee nooit niets niks niemand nergens noch zonder"},
	{"english", "en", "not no n't nt t never none nor neither nothing nobody noone nowhere without hardly barely scarcely " +
		"don didn doesn isn wasn aren weren hasn haven hadn couldn wouldn shouldn mustn needn ain won"},
	{"finnish", "fi", "ei en et emme ette eivät eikä älä ilman koskaan"},
	{"french", "fr", "ne n pas non ni jamais rien aucun aucune personne guère sans plus"},
	{"german", "de", "nicht nichts nein nie niemals niemand kein keine keinem keinen keiner keines weder ohne"},
	{"hindi", "hi", "नहीं नही न ना मत बिना"},
	{"hungarian", "hu", "nem ne sem se nincs sincs soha semmi senki nélkül"},
	{"italian", "it", "non no né mai niente nulla nessuno nessuna nessun senza"},
	{"japanese", "ja", "ない な い なく なか ず ぬ ません 不 無 非"},
	{"korean", "ko", "안 못 않 없 아니 않다 없다"},
	{"norwegian", "no", "ikke ikkje nei ingen ingenting intet aldri verken uten"},
	{"persian", "fa", "نه نیست نمی نبود ندارد نباید هرگز هیچ بدون"},
	{"polish", "pl", "nie ani nigdy nic nikt żaden żadna żadne bez"},
	{"portuguese", "pt", "não nao nem nunca jamais nada ninguém nenhum nenhuma sem"},
	{"romanian", "ro", "nu n nici niciodată nimic nimeni fără"},
	{"russian", "ru", "не нет ни никогда ничего никто нельзя без"},
	{"sorani", "ckb", "نا نە نییە نەک بێ هیچ"},
	{"spanish", "es", "no ni nunca jamás nada nadie ningún ninguno ninguna tampoco sin"},
	{"swedish", "sv", "inte ej icke nej ingen inget inga ingenting aldrig varken utan"},
	{"thai", "th", "ไม่ ม่ มิ อย่า ไร้"},
	{"turkish", "tr", "değil yok hayır hiç asla ne"},
	{"none", "none", ""},
}

// Languages lists the values of Analysis.Lang. With "none", no word is stemmed.
func Languages() []string {
	names := make([]string, len(languages))
	for i, l := range languages {
		names[i] = l.name
	}
	return names
}

func findLanguage(name string) *language {
	name = cmp.Or(strings.ToLower(name), "english")
	for i, l := range languages {
		if name == l.name || name == l.code {
			return &languages[i]
		}
	}
	return nil
}

// isNegation heeds every language unless the user has named one besides
// English, since texts in any language may come with the default.
func isNegation(surface []byte, chosen *language) bool {
	listed := " " + string(surface) + " "
	if first, _ := utf8.DecodeRune(surface); unspaced(first) && !isUnspacedCharacter(surface) {
		listed = string(surface) // a longer negation is carried by each two of its characters
	}
	return slices.ContainsFunc(languages[:], func(l language) bool {
		applies := l == *chosen || l.code == "en" || chosen.code == "en" || chosen.code == "none"
		return applies && strings.Contains(" "+l.negations+" ", listed)
	})
}
