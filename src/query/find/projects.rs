//! What a person calls a project. It goes by the path alone, which any system may have written.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The folder of `project`, or of its repository if it is a worktree that is kept in a hidden folder there.
pub fn project_folder(project: &str) -> &str {
    let hidden_folders =
        project.match_indices(SEPARATORS).map(|(at, _)| at).filter(|&at| project[at + 1..].starts_with('.'));
    for at in hidden_folders {
        if project[at + 2..].split(SEPARATORS).take(2).any(|name| name == "worktrees") {
            return &project[..at];
        }
    }
    project
}

/// The last name in the path of [`project_folder`].
pub fn project_name(project: &str) -> &str {
    project_folder(project).rsplit(SEPARATORS).find(|name| !name.is_empty()).unwrap_or(project)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worktree_is_named_after_its_repository() {
        let projects = ["/demo/shop/", "/demo/shop/.worktrees/3", r"C:\shop\.tool\worktrees\a", "/demo/.config/shop"];
        assert_eq!(projects.map(project_name), ["shop"; 4]);
    }
}
