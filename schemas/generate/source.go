package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// source is the Go source of one release's API types, parsed as it is needed.
type source struct {
	release release
	// module is set for a project's source. Its k8s.io types are those of release.
	module   *goModule
	folders  map[string]string
	packages map[string]*goPackage
}

type goPackage struct {
	path      string
	types     map[string]*goType
	constants map[string]constant
	// answers holds the first string that a method returns, by "Type.Method".
	answers map[string]string
	// methods holds every "Type.Method", and variables what each variable starts as.
	methods   map[string]bool
	variables map[string]ast.Expr
	// tags are those above the package clauses.
	tags tags
}

type goType struct {
	pkg     *goPackage
	name    string
	expr    ast.Expr
	imports map[string]string
	// tags are those of the type's own comment; kindTags add those of the comment above that.
	tags, kindTags tags
	// comments are all those of its file.
	comments []*ast.CommentGroup
}

// tags are the "+name=value" lines of a comment.
type tags map[string][]string

func tagsOf(comments ...*ast.CommentGroup) tags {
	found := tags{}
	for _, comment := range comments {
		for line := range strings.Lines(comment.Text()) {
			if tag, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				name, value, _ := strings.Cut(tag, "=")
				found[name] = append(found[name], value)
			}
		}
	}
	return found
}

func (t tags) has(name string) bool { return len(t[name]) > 0 }

func (t tags) first(name string) string {
	if !t.has(name) {
		return ""
	}
	return t[name][0]
}

func newSource(r release) *source {
	return &source{release: r, folders: map[string]string{}, packages: map[string]*goPackage{}}
}

// folderOf returns the folder of an import path, which may hold wildcards below its module.
func (s *source) folderOf(importPath string) (string, error) {
	module, folder := moduleOf(importPath)
	if s.module != nil && !slices.Contains(kubernetesModules, module) {
		return s.module.folderOf(importPath)
	}
	if s.folders[module] == "" {
		root, err := s.release.download(module)
		if err != nil {
			return "", err
		}
		s.folders[module] = root
	}
	return filepath.Join(s.folders[module], folder), nil
}

// apiPackages returns every package that belongs to an API group.
func (s *source) apiPackages() ([]*goPackage, error) {
	var found []*goPackage
	for _, pattern := range s.release.packagePatterns() {
		folder, err := s.folderOf(pattern)
		if err != nil {
			return nil, err
		}
		registers, err := filepath.Glob(filepath.Join(folder, "register.go"))
		if err != nil || len(registers) == 0 {
			return nil, fmt.Errorf("no package matches %s", folder)
		}
		module, _ := moduleOf(pattern)
		for _, register := range registers {
			pkg, err := s.load(module + filepath.ToSlash(strings.TrimPrefix(filepath.Dir(register), s.folders[module])))
			if err != nil {
				return nil, err
			}
			found = append(found, pkg)
		}
	}
	return found, nil
}

func (s *source) load(importPath string) (*goPackage, error) {
	if pkg := s.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	folder, err := s.folderOf(importPath)
	if err != nil {
		return nil, err
	}
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	pkg := &goPackage{
		path: importPath, types: map[string]*goType{}, answers: map[string]string{},
		constants: map[string]constant{}, methods: map[string]bool{}, variables: map[string]ast.Expr{}, tags: tags{},
	}
	for _, name := range names {
		if strings.Contains(filepath.Base(name), "generated") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		pkg.addFile(files, file)
	}
	s.packages[importPath] = pkg
	return pkg, nil
}

func (p *goPackage) addFile(files *token.FileSet, file *ast.File) {
	imports := map[string]string{}
	for _, imported := range file.Imports {
		importPath := firstString(imported.Path)
		name := path.Base(importPath)
		if imported.Name != nil {
			name = imported.Name.Name
		}
		imports[name] = importPath
	}
	endingAt := map[int]*ast.CommentGroup{}
	for _, comment := range file.Comments {
		endingAt[files.Position(comment.End()).Line] = comment
		if comment.End() < file.Package {
			maps.Copy(p.tags, tagsOf(comment))
		}
	}
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			p.addMethod(declaration)
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					line := files.Position(spec.Pos()).Line
					own := endingAt[line-1]
					if own != nil {
						line = files.Position(own.Pos()).Line
					}
					p.types[spec.Name.Name] = &goType{p, spec.Name.Name, spec.Type, imports, tagsOf(own), tagsOf(endingAt[line-2], own), file.Comments}
				case *ast.ValueSpec:
					if declaration.Tok == token.CONST {
						p.addConstant(spec, imports)
					} else if len(spec.Values) == 1 {
						p.variables[spec.Names[0].Name] = spec.Values[0]
					}
				}
			}
		}
	}
}

func (p *goPackage) addMethod(method *ast.FuncDecl) {
	if method.Recv == nil || method.Body == nil {
		return
	}
	p.methods[strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*")+"."+method.Name.Name] = true
	if receiver, ok := method.Recv.List[0].Type.(*ast.Ident); ok {
		p.answers[receiver.Name+"."+method.Name.Name] = firstString(method.Body)
	}
}

func firstString(root ast.Node) string {
	for node := range ast.Preorder(root) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // The parser has accepted it.
			return text
		}
	}
	return ""
}

// lookUp returns the declared type that an expression within from names.
func (s *source) lookUp(from *goType, expr ast.Expr) (*goType, error) {
	var found *goType
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return s.lookUp(from, expr.X)
	case *ast.Ident:
		found = from.pkg.types[expr.Name]
	case *ast.SelectorExpr:
		pkg, err := s.load(from.imports[fmt.Sprint(expr.X)])
		if err != nil {
			return nil, err
		}
		found = pkg.types[expr.Sel.Name]
	}
	if found == nil {
		return nil, fmt.Errorf("%s.%s: cannot find the type %v", from.pkg.path, from.name, expr)
	}
	return found, nil
}
