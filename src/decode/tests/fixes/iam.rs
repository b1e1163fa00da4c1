//! Actions that AWS denies to the cluster's roles.

use super::*;

fn denied(role: &str, action: &str) -> String {
    format!(
        "E0102 03:04:05.000006       1 walls.go:9] AccessDenied: User: \
         arn:aws:sts::111122223333:assumed-role/{role}/i-0abc is not authorized to perform: \
         {action}"
    )
}

#[test]
fn an_instance_role_gets_a_statement_under_its_key() {
    let error =
        denied("masters.demo.example.com", "sns:Publish on resource: arn:aws:sns:r:1:walls");
    let statement = r#""Action":["sns:Publish"],"Resource":["arn:aws:sns:r:1:walls"]"#;
    for part in [statement, "`spec.additionalPolicies.master`", "edit cluster demo.example.com"] {
        assert_steps(&error, &[part]);
    }
    assert_steps(&denied("nodes.demo.example.com", "ec2:PaintWall"), &[r#""Resource":["*"]"#]);
}

#[test]
fn a_service_account_gets_its_own_permissions() {
    let error = denied("painter.shop.sa.demo.example.com", "ec2:PaintWall");
    assert_steps(&error, &["`spec.iam.serviceAccountExternalPermissions`"]);
    assert_eq!(fix(&error).title, "The service account shop/painter may not call ec2:PaintWall");
}

#[test]
fn a_cut_name_tells_the_role_but_not_the_cluster() {
    let cut = |name: String| denied(&format!("{}-1a2b3c", &name[..57]), "ec2:PaintWall");
    let long = "wall".repeat(12);
    assert_steps(&cut(format!("nodes.a.{long}.example.com")), &["edit cluster <cluster>"]);
    assert_steps(&cut(format!("{long}.gallery.sa.example.com")), &["`aws.inlinePolicy`"]);
}

#[test]
fn an_action_that_a_later_policy_has_names_that_release() {
    let error =
        denied("ebs-csi-controller-sa.kube-system.sa.a.example.com", "ec2:DescribeInstanceTypes");
    let all = finding(&on("1.33.0", &error));
    let mut fixes = all.fix.iter().chain(&all.other_possibilities);
    assert!(fixes.any(|it| it.steps[0].starts_with("Upgrade kops to 1.36.0")), "{all:#?}");
}

#[test]
fn another_policy_or_identity_keeps_its_own_cause() {
    let action = "ec2:PaintWall with an explicit deny in a service control policy";
    assert_eq!(fix(&denied("nodes.demo.example.com", action)).slug, "aws-scp-denied");
    assert_unsaid(&denied("deploy.bot", "ec2:PaintWall"), "\"Effect\"");
}
