"""How far a script can be trusted, judged by clustering samples of its ESDs again."""
