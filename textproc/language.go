package textproc

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/ckb"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hr"
	"github.com/blevesearch/bleve/v2/analysis/lang/in"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/pl"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/french"
	"github.com/kljensen/snowball/hungarian"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/russian"
	"github.com/kljensen/snowball/spanish"
	"github.com/kljensen/snowball/swedish"
)

type stemmer func(word string) string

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
		"cannot cant dont wont don didn doesn isn wasn aren weren hasn haven hadn couldn wouldn shouldn mustn needn ain won"},
	{"finnish", "fi", "ei en et emme ette eivät eikä älä ilman koskaan"},
	{"french", "fr", "ne n pas non ni jamais rien aucun aucune personne guère sans plus"},
	{"german", "de", "nicht nichts nein nie niemals niemand kein keine keinem keinen keiner keines weder ohne"},
	{"hindi", "hi", "नहीं नही न ना मत बिना"},
	{"hungarian", "hu", "nem ne sem se nincs sincs soha semmi senki nélkül"},
	{"italian", "it", "non no né mai niente nulla nessuno nessuna nessun senza"},
	{"japanese", "ja", "ない な い なく なか ず ぬ ませ せん 不 無 非"},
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
func isNegation(surface string, chosen *language) bool {
	return slices.ContainsFunc(languages[:], func(l language) bool {
		applies := l == *chosen || l.code == "en" || chosen.code == "en" || chosen.code == "none"
		return applies && strings.Contains(" "+l.negations+" ", " "+surface+" ")
	})
}

// stemmer picks by each word's script, so that mixed texts need no setting.
// The language decides only for the script that it is written in.
func (l *language) stemmer() stemmer {
	if l.code == "none" {
		return func(word string) string { return word }
	}
	latin, arabic := latinStemmer(l.code), arabicStemmer(l.code)
	indic := filters(in.NewIndicNormalizeFilter())
	hindi := filters(in.NewIndicNormalizeFilter(), hi.NewHindiNormalizeFilter(), hi.NewHindiStemmerFilter())
	return func(word string) string {
		switch first, _ := utf8.DecodeRuneInString(word); {
		case first < utf8.RuneSelf || unicode.Is(unicode.Latin, first):
			return latin(word)
		case unicode.Is(unicode.Cyrillic, first):
			return russian.Stem(word, false)
		case unicode.Is(unicode.Arabic, first):
			return arabic(word)
		case unicode.Is(unicode.Devanagari, first):
			return hindi(word)
		case 0x0980 <= first && first <= 0x0d7f: // Bengali to Malayalam
			return indic(word)
		}
		return word
	}
}

func latinStemmer(code string) stemmer {
	switch code {
	case "da":
		return filters(da.NewDanishStemmerFilter())
	case "de":
		return filters(de.NewGermanNormalizeFilter(), de.NewGermanStemmerFilter())
	case "es":
		return snowball(spanish.Stem)
	case "fi":
		return filters(fi.NewFinnishStemmerFilter())
	case "fr":
		return snowball(french.Stem)
	case "hr":
		return filters(hr.NewSuffixTransformationFilter(), hr.NewCroatianStemmerFilter())
	case "hu":
		return snowball(hungarian.Stem)
	case "it":
		return filters(it.NewItalianStemmerFilter())
	case "nl":
		return filters(nl.NewDutchStemmerFilter())
	case "no":
		return snowball(norwegian.Stem)
	case "pl":
		filter, err := pl.NewPolishStemmerFilter()
		if err != nil {
			panic(err) // it reads only a table that is compiled in
		}
		return filters(filter)
	case "pt":
		return filters(pt.NewPortugueseLightStemmerFilter())
	case "ro":
		return filters(ro.NewRomanianStemmerFilter())
	case "sv":
		return snowball(swedish.Stem)
	case "tr":
		return filters(tr.NewTurkishStemmerFilter())
	}
	return snowball(english.Stem)
}

func arabicStemmer(code string) stemmer {
	switch code {
	case "fa":
		return filters(ar.NewArabicNormalizeFilter(), fa.NewPersianNormalizeFilter())
	case "ckb":
		return filters(ckb.NewSoraniNormalizeFilter(), ckb.NewSoraniStemmerFilter())
	}
	return filters(ar.NewArabicNormalizeFilter(), ar.NewArabicStemmerFilter())
}

// snowball leaves the language's function words unstemmed.
func snowball(stem func(word string, stemStopWords bool) string) stemmer {
	return func(word string) string { return stem(word, false) }
}

func filters(steps ...analysis.TokenFilter) stemmer {
	return func(word string) string {
		stream := analysis.TokenStream{{Term: []byte(word)}}
		for _, step := range steps {
			stream = step.Filter(stream)
		}
		return string(stream[0].Term)
	}
}
