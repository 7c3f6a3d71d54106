//! What users are told.

use hustings_senscript::Severity::{Error, Lint, Warning};
use hustings_senscript::{CompileOptions, Program};

use crate::mock::{Node, compile, run};

#[test]
fn each_mistake_draws_one_remark_at_its_line() {
    for (script, severity, line, text) in [
        ("loop ; mark1", Warning, 2, "`mark1`: did you mean `mark 1`?"),
        ("dealy 10", Warning, 1, "did you mean `delay`?"),
        ("loop ; plus r 1", Error, 2, "write `plus VARIABLE VALUE VALUE`"),
        ("for i 0 ; end", Error, 1, "`for` lacks an argument"),
        ("if(1=1) ; end", Error, 1, "cannot read the condition"),
        ("set x (1+", Error, 1, "cannot read the expression"),
        ("set x 1 + 2", Warning, 1, "without spaces"),
        ("set x 1 ; if(x+1<2) ; end", Warning, 2, "no arithmetic"),
        ("if(1<2,5) ; end", Warning, 1, "counts as 0: write a decimal point"),
        ("if(1==1) ; mark 1", Error, 1, "has no `end`"),
        ("loop ; end", Warning, 2, "closes nothing"),
        ("else", Error, 1, "belongs to no `if`"),
        ("goto there", Error, 1, "no `there` to go to"),
        ("function r check 1", Error, 1, "`check` is not supported"),
        ("script ../other", Error, 1, "not the name of a script"),
        ("script other", Warning, 1, "no script `other.csc`"),
        ("set best 1 ; print $Best", Lint, 2, "never set: did you mean `best`?"),
        ("vget x v 0", Lint, 1, "never made"),
    ] {
        let source = format!("{script} ; stop").replace(" ; ", "\n");
        let result = Program::compile("a.csc", source.as_bytes(), &CompileOptions::default());
        let found = result.map_or_else(|errors| errors.0, |program| program.diagnostics().to_vec());
        let [only] = found.as_slice() else { panic!("{script}: {found:?}") };
        assert_eq!((only.severity, only.line), (severity, line), "{only}");
        assert!(only.to_string().contains(text), "{only}");
    }
}

#[test]
fn indentation_places_a_missing_end() {
    assert_eq!(run("if(1==2) ;   if(1==1) ;     print 1 ;   print 2 ; end ; print 3").prints, ["3"]);
    assert_eq!(run("if(1==2) ;   print 1 ; print 2").prints, ["2"]);
}

#[test]
fn errors_while_running_name_the_line_and_the_cause() {
    for (script, text) in [
        ("loop ; inc n", "a.csc:2: `n` is not set"),
        ("loop ; if($n==1) ; end", "a.csc:2: `n` is not set"),
        ("read m ; delay m", "a.csc:2: `m` is empty"),
        ("loop ; delay 0,5", "a.csc:2: `0,5` is not a number: write a decimal point"),
        ("vec v 2 ; vset 1 v 2", "a.csc:2: index 2 is outside `v`"),
        ("loop ; distance d 99", "a.csc:2: there is no node 99"),
        ("loop ; route r1", "a.csc:2: no route r1"),
        ("loop ; script other", "a.csc:2: there is no script `other.csc`"),
    ] {
        let error = Node::new().run(&compile(script)).err().expect(script).to_string();
        assert!(error.starts_with(text), "{error}");
    }
}

#[test]
fn the_example_scripts_draw_no_remark() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/scripts");
    for name in ["minfind", "flooding", "flf", "lmf", "brogo", "dotro"] {
        let script = std::fs::read_to_string(format!("{folder}/{name}.csc")).unwrap();
        assert_eq!(compile(&script).diagnostics(), [], "{name}");
    }
}
